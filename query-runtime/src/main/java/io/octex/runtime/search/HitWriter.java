package io.octex.runtime.search;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.MergedHits;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.ids.ShardIds;

/**
 * Turns the rows that a batch has found into users' hits. Each lookup is a cache miss, so it takes
 * a run of queries through one step at a time, in loops so short that the misses overlap.
 */
final class HitWriter {
  private static final int RUN_HITS = 512;

  private final ShardIds[] segments;
  private final double distanceFactor;
  private final IdMask mask;
  private final MergedHits merged;
  private final int k;

  /** For each row of a run: its segment's place, and its first position and the end of its last. */
  private final long[] candidates;

  private final int[] places;
  private final int[] firsts;
  private final int[] ends;

  private final HitRun hits;

  /** Where each query's hits start among them. */
  private final int[] starts;

  private HitWriter(SearchedShards shards, IdMask mask, MergedHits merged, int runQueries) {
    segments = shards.ids().toArray(ShardIds[]::new);
    distanceFactor = shards.format().distanceFactor();
    this.mask = mask;
    this.merged = merged;
    k = merged.k();
    candidates = new long[runQueries * k];
    places = new int[candidates.length];
    firsts = new int[candidates.length];
    ends = new int[candidates.length];
    hits = new HitRun(shards.ids(), candidates.length);
    starts = new int[runQueries + 1];
  }

  /** Gives each query the ids of its rows, and of twins only those that pass. */
  static void write(SearchedShards shards, QueryList queries, MergedHits merged, IdMask mask) {
    int step = Math.max(1, Math.min(queries.count(), RUN_HITS / merged.k()));
    HitWriter writer = new HitWriter(shards, mask, merged, step);
    for (int first = 0; first < queries.count(); first += step) {
      writer.writeRun(queries, first, Math.min(step, queries.count() - first));
    }
  }

  private void writeRun(QueryList queries, int first, int count) {
    findPositions(first, count);
    boolean withIds = false;
    for (int i = 0; i < count; i++) {
      HitBuffer target = queries.hits(first + i);
      starts[i + 1] = list(i * k, queries.filter(first + i), starts[i], target.perQuery());
      withIds |= target.withIds();
    }
    if (withIds) {
      hits.lookUpIds(starts[count]);
    }
    for (int i = 0; i < count; i++) {
      queries
          .hits(first + i)
          .set(queries.number(first + i), hits, starts[i], starts[i + 1] - starts[i]);
    }
  }

  /** A missing row is -1, and so ends where it starts. */
  private void findPositions(int firstQuery, int queries) {
    merged.copy(firstQuery, queries, candidates, places);
    for (int i = 0; i < queries * k; i++) {
      ShardIds segment = segments.length == 1 ? segments[0] : segments[places[i]];
      int row = Candidates.row(candidates[i]);
      firsts[i] = segment.start(Math.max(0, row));
      ends[i] = segment.start(row + 1);
    }
  }

  /** Lists up to so many hits of one query's candidates, and returns where they end. */
  private int list(int firstCandidate, QueryFilter filter, int firstHit, int wanted) {
    int hit = firstHit;
    int end = firstHit + wanted;
    for (int i = firstCandidate; i < firstCandidate + k && hit < end; i++) {
      double distance = Candidates.distance(candidates[i]) * distanceFactor + 0.0;
      if (ends[i] - firsts[i] == 1) {
        hits.set(hit++, places[i], firsts[i], distance);
        continue;
      }
      for (int twin = firsts[i]; twin < ends[i] && hit < end; twin++) {
        if (!filter.filters()
            || (mask.passes(places[i], twin) && filter.conditions().get(places[i]).passes(twin))) {
          hits.set(hit++, places[i], twin, distance);
        }
      }
    }
    return hit;
  }
}

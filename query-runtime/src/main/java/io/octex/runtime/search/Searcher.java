package io.octex.runtime.search;

import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.MergingBatch;
import io.octex.lattice.engine.SearchRequest;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.filter.IdMask;
import io.octex.runtime.filter.ShardIds;
import java.util.List;

/**
 * Searches one replica of the shards, and turns the rows that they find into users' hits. For one
 * thread at a time.
 */
final class Searcher implements AutoCloseable {
  private final Batch batch;
  private final List<ShardIds> ids;
  private final VectorFormat format;

  Searcher(List<Shard> shards, List<ShardIds> ids, VectorFormat format, int capacity) {
    this.ids = ids;
    this.format = format;
    batch = MergingBatch.overEngines(shards, capacity);
  }

  void load(QueryList queries) {
    batch.load(queries, Batch.OwnRow.FOUND);
  }

  /** Searches all shards at once, and merges. */
  MergedHits search(Effort effort, int k) {
    return batch.start(new SearchRequest(effort, k)).get();
  }

  MergedHits searchAmong(IdMask mask, int k) {
    return batch.start(new SearchRequest(Effort.EXACT, k, mask::rows)).get();
  }

  /**
   * Gives the loaded queries their hits, twins one by one, and adds those that got too few to
   * {@code unfilled}.
   */
  void resolve(QueryList queries, MergedHits merged, IdMask mask, QueryList unfilled) {
    if (mask.excluded() == 0) {
      prefetchIds(merged);
    }
    for (int query = 0; query < queries.count(); query++) {
      if (!fill(queries.hits(query), queries.number(query), merged, query, mask)) {
        unfilled.addRange(queries, query, query + 1);
      }
    }
  }

  Batch.Work work() {
    return batch.work();
  }

  @Override
  public void close() {
    batch.close();
  }

  /**
   * The ids of hits are scattered in memory. A loop that only reads them lets the CPU wait for many
   * cache misses at once.
   */
  private void prefetchIds(MergedHits merged) {
    int[] rows = new int[merged.queries() * merged.k()];
    for (int shard = 0; shard < ids.size(); shard++) {
      ids.get(shard).touch(rows, merged.rowsOf(shard, rows));
    }
  }

  private boolean fill(HitBuffer hits, int number, MergedHits merged, int index, IdMask mask) {
    int wanted = hits.perQuery();
    int filled = 0;
    for (int rank = 0; rank < merged.k() && filled < wanted; rank++) {
      long candidate = merged.candidate(index, rank);
      if (candidate == Candidates.NONE) {
        break;
      }
      int shard = merged.shard(index, rank);
      ShardIds shardIds = ids.get(shard);
      int row = Candidates.row(candidate);
      for (int at = shardIds.start(row); at < shardIds.start(row + 1) && filled < wanted; at++) {
        if (mask.passes(shard, at)) {
          hits.set(number, filled++, shardIds, at, format.distance(Candidates.distance(candidate)));
        }
      }
    }
    return filled == wanted;
  }
}

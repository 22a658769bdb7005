package io.octex.runtime.search;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.MergedHits;
import io.octex.runtime.search.FilterPlanner.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Searches for the ids that pass. Each query walks as far as the {@link FilterPlanner} says, and
 * again further if it finds too few. In the end, or whenever that is cheaper, it is compared with
 * every row that passes, so it gets k hits whenever k ids pass.
 */
final class FilteredSearch {
  /**
   * Every shard's hits for every query are held until they are merged. Many shards may hold no more
   * of them than one shard does for a full batch at the largest k.
   */
  private static final int MAX_CANDIDATES = Footprint.BATCH_QUERIES * Limits.MAX_K;

  private static final Comparator<Walk> BY_DEPTH =
      Comparator.comparingInt(Walk::nearest).thenComparingDouble(Walk::cost);

  private final EffortSteps steps;
  private final int segments;
  private final double shareOfBuild;

  FilteredSearch(SearchedShards shards) {
    Manifest manifest = shards.manifest();
    segments = shards.ids().size();
    shareOfBuild = shards.shareOfBuild();
    steps =
        new EffortSteps(
            Costs.of(shards.model()), manifest.distinctVectors() / manifest.shards().size());
  }

  /** Gives each query its hits, and returns how many of the queries got them by a scan. */
  int run(Searcher searcher, QueryList queries, Goal goal) {
    FilterPlanner planner = new FilterPlanner(goal, steps, shareOfBuild);
    Waiting waiting = new Waiting();
    for (int first = 0, end = 1; first < queries.count(); first = end++) {
      while (end < queries.count() && queries.sharesFilter(first, end)) {
        end++;
      }
      waiting.add(
          planner.first(queries.filter(first), queries.inBulk(first)), queries.slice(first, end));
    }
    while (!waiting.toWalk.isEmpty()) {
      Walk walk = Collections.min(waiting.toWalk.keySet(), BY_DEPTH);
      QueryList walkers = QueryList.concat(Objects.requireNonNull(waiting.toWalk.remove(walk)));
      attempt(
          searcher,
          walkers,
          goal,
          walk.nearest(),
          some -> searcher.search(walk.effort(), walk.nearest()));
      for (int query = 0; query < walkers.count(); query++) {
        int found = walkers.hits(query).count(walkers.number(query));
        if (found < walkers.hits(query).perQuery()) {
          waiting.add(
              planner.after(walk, found, walkers.filter(query), walkers.inBulk(query)),
              walkers.slice(query, query + 1));
        }
      }
    }
    QueryList scanned = QueryList.concat(waiting.toScan);
    attempt(searcher, scanned, goal, goal.k(), some -> scan(searcher, some, goal));
    return scanned.count();
  }

  private static MergedHits scan(Searcher searcher, QueryList queries, Goal goal) {
    return IntStream.range(0, queries.count()).anyMatch(query -> queries.filter(query).filters())
        ? searcher.searchPassing(queries, goal.mask(), goal.k())
        : searcher.search(Effort.EXACT, goal.k());
  }

  private void attempt(
      Searcher searcher,
      QueryList queries,
      Goal goal,
      int nearest,
      Function<QueryList, MergedHits> search) {
    int atOnce = Math.max(1, MAX_CANDIDATES / Math.max(1, segments * nearest));
    for (int first = 0; first < queries.count(); first += atOnce) {
      QueryList some = queries.slice(first, Math.min(queries.count(), first + atOnce));
      searcher.load(some);
      searcher.resolve(some, search.apply(some), goal.mask());
    }
  }

  /** The queries that still lack hits, by what is next for them. */
  private static final class Waiting {
    final Map<Walk, List<QueryList>> toWalk = new IdentityHashMap<>();
    final List<QueryList> toScan = new ArrayList<>();

    void add(Optional<Walk> next, QueryList queries) {
      (next.isEmpty() ? toScan : toWalk.computeIfAbsent(next.get(), walk -> new ArrayList<>()))
          .add(queries);
    }
  }
}

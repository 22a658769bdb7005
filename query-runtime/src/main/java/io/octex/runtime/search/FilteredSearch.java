package io.octex.runtime.search;

import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.search.FilterPlanner.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
  /** A group pays for its own search if its queries would read so many bytes one by one. */
  private static final double GROUP_BYTES = 3e8;

  /** A query for which a smaller share of the tested ids passes reads little anyway. */
  private static final double LEAST_PASSING = 0.25;

  /**
   * Every shard's hits for every query are held until they are merged. Many shards may hold no more
   * of them than one shard does for a full batch at the largest k.
   */
  private static final int MAX_CANDIDATES = Footprint.BATCH_QUERIES * Limits.MAX_K;

  private static final Comparator<Walk> BY_DEPTH =
      Comparator.comparingInt(Walk::nearest).thenComparingDouble(Walk::cost);

  /** The queries that show whether the others of their call should walk at all. */
  private static final int PILOT = 32;

  private final EngineCosts costs;
  private final int vectorBytes;
  private final double shareOfBuild;

  FilteredSearch(SearchedShards shards, EngineCosts costs) {
    this.costs = costs;
    vectorBytes = shards.format().vectorBytes();
    shareOfBuild = shards.shareOfBuild();
  }

  /** Gives each query its hits, and returns how many of the queries got them by a scan. */
  int run(Searcher searcher, QueryList queries, Goal goal) {
    FilterPlanner planner = new FilterPlanner(goal, costs, vectorBytes, shareOfBuild);
    Waiting waiting = new Waiting();
    for (int first = 0, end = 1; first < queries.count(); first = end++) {
      while (end < queries.count() && queries.sharesFilter(first, end)) {
        end++;
      }
      QueryList alike = queries.slice(first, end);
      waiting.add(
          planner
              .first(alike.filter(0), alike.inBulk(0))
              .filter(walk -> isPromising(searcher, alike, goal, planner, walk)),
          alike);
    }
    while (!waiting.toWalk.isEmpty()) {
      Walk walk = Collections.min(waiting.toWalk.keySet(), BY_DEPTH);
      QueryList walkers = QueryList.concat(Objects.requireNonNull(waiting.toWalk.remove(walk)));
      walk(searcher, walkers, goal, planner, walk, waiting);
    }
    QueryList scanned = QueryList.concat(waiting.toScan);
    for (QueryList group : scanGroups(scanned, vectorBytes)) {
      attempt(searcher, group, goal, goal.k(), some -> scan(searcher, some, goal));
    }
    return scanned.count();
  }

  /**
   * Where the ids that pass lie far from most of a call's queries, all their walks would be lost.
   */
  private boolean isPromising(
      Searcher searcher, QueryList alike, Goal goal, FilterPlanner planner, Walk walk) {
    if (!alike.inBulk(0)
        || alike.count() < 4 * PILOT
        || alike.filter(0).share() >= FilterPlanner.BROAD) {
      return true;
    }
    Waiting left = new Waiting();
    walk(searcher, alike.slice(0, PILOT), goal, planner, walk, left);
    return 2 * left.toScan.size() <= PILOT;
  }

  /** Walks, and has each query wait that still lacks hits. */
  private void walk(
      Searcher searcher,
      QueryList queries,
      Goal goal,
      FilterPlanner planner,
      Walk walk,
      Waiting waiting) {
    attempt(
        searcher,
        queries,
        goal,
        walk.nearest(),
        some -> searcher.search(goal.shards(), walk.effort(), walk.nearest()));
    for (int query = 0; query < queries.count(); query++) {
      int found = queries.hits(query).count(queries.number(query));
      if (found < queries.hits(query).perQuery()) {
        waiting.add(
            planner.after(walk, found, queries.filter(query), queries.inBulk(query)),
            queries.slice(query, query + 1));
      }
    }
  }

  private static MergedHits scan(Searcher searcher, QueryList queries, Goal goal) {
    return IntStream.range(0, queries.count()).anyMatch(query -> queries.filter(query).filters())
        ? searcher.searchPassing(goal.shards(), queries, goal.mask(), goal.k())
        : searcher.search(goal.shards(), Effort.EXACT, goal.k());
  }

  private void attempt(
      Searcher searcher,
      QueryList queries,
      Goal goal,
      int nearest,
      Function<QueryList, MergedHits> search) {
    int atOnce = Math.max(1, MAX_CANDIDATES / Math.max(1, goal.shards().ids().size() * nearest));
    for (int first = 0; first < queries.count(); first += atOnce) {
      QueryList some = queries.slice(first, Math.min(queries.count(), first + atOnce));
      searcher.load(some, goal.ownRow());
      Searcher.resolve(goal.shards(), some, search.apply(some), goal.mask());
    }
  }

  /** The queries that still lack hits, by what is next for them. */
  private static final class Waiting {
    final Map<Walk, List<QueryList>> toWalk = new HashMap<>();
    final List<QueryList> toScan = new ArrayList<>();

    void add(Optional<Walk> next, QueryList queries) {
      (next.isEmpty() ? toScan : toWalk.computeIfAbsent(next.get(), walk -> new ArrayList<>()))
          .add(queries);
    }
  }

  /**
   * Sorts the queries of a scan into groups. Those that test the same ids, such as one large
   * tenant's, get a search of their own, in which a GPU reads each of those rows only once.
   */
  static List<QueryList> scanGroups(QueryList queries, int vectorBytes) {
    if (queries.count() == 0 || queries.sharesFilter(0, queries.count() - 1)) {
      return List.of(queries);
    }
    Condition[] keys = new Condition[queries.count()];
    Map<Condition, Double> bytes = new HashMap<>();
    for (int query = 0; query < keys.length; query++) {
      QueryFilter filter = queries.filter(query);
      keys[query] = key(filter);
      bytes.merge(keys[query], filter.passing() * vectorBytes, Double::sum);
    }
    bytes.values().removeIf(sum -> sum < GROUP_BYTES);
    Map<Condition, QueryList> groups = new LinkedHashMap<>();
    for (int query = 0; query < keys.length; query++) {
      groups
          .computeIfAbsent(
              bytes.containsKey(keys[query]) ? keys[query] : Condition.NEVER,
              key -> new QueryList(keys.length))
          .addRange(queries, query, query + 1);
    }
    return List.copyOf(groups.values());
  }

  /** The test whose ids a query scans in the first segment, or NEVER if it belongs in no group. */
  private static Condition key(QueryFilter filter) {
    return filter.passing() < LEAST_PASSING * filter.tested()
        ? Condition.NEVER
        : Objects.requireNonNullElse(filter.conditions().get(0).narrowest(), Condition.ALWAYS);
  }
}

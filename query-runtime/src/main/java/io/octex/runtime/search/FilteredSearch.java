package io.octex.runtime.search;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.model.Model;
import io.octex.runtime.filter.IdMask;
import java.util.function.IntFunction;

/**
 * Searches for the rows that pass a mask. If k of a query's nearest n rows pass, they are its
 * answer, with the recall that was calibrated for n. The other queries try again with a larger n,
 * and in the end, or whenever that is cheaper, they are compared with every row that passes.
 */
final class FilteredSearch {
  /**
   * The ids that pass may be the furthest of the n, and a walk misses those about twice as often as
   * the others.
   */
  private static final double FURTHEST_MISSED = 2;

  /** Standard deviations by which the expected number that pass exceeds k. */
  private static final double MARGIN = 1.5;

  /** How much faster a scan reads its bytes than a wide walk does. */
  private static final double SCAN_SPEEDUP = 8;

  /**
   * Every shard's hits for every query are held until they are merged. Many shards may hold no more
   * of them than one shard does for a full batch at the largest k.
   */
  private static final int MAX_CANDIDATES = Footprint.BATCH_QUERIES * Limits.MAX_K;

  private final Model model;
  private final EffortSteps steps;
  private final int shards;
  private final int allShards;

  /** For a runtime that holds so many of the build's shards. */
  FilteredSearch(Manifest manifest, Model model, int shards) {
    this.model = model;
    this.shards = shards;
    allShards = manifest.shards().size();
    steps = new EffortSteps(Costs.of(model), manifest.distinctVectors() / allShards);
  }

  /** Gives each query its hits, and returns how many of the queries got them by a scan. */
  int run(Searcher searcher, QueryList queries, Goal goal) {
    QueryList waiting = queries;
    double share = goal.mask().share();
    Effort plain = steps.apply(goal.point().effort(), goal.raise());
    boolean mostMeetNoHiddenId = Math.pow(share, goal.k()) > 0.5;
    if (share == 1 && plain.exact()) {
      return scan(searcher, waiting, goal);
    }
    if (!plain.exact() && mostMeetNoHiddenId) {
      waiting = attempt(searcher, waiting, goal, goal.k(), k -> searcher.search(plain, k));
    }
    double wanted =
        Math.max(goal.k() + 1, (goal.k() + MARGIN * Math.sqrt(goal.k() * (1 - share))) / share);
    while (waiting.count() > 0) {
      Calibration.Point point = pointFor(wanted, goal);
      Effort effort = steps.apply(point.effort(), goal.raise());
      if (effort.exact()
          || SCAN_SPEEDUP * point.cost() * shards / allShards
              > (double) goal.mask().passed() * model.format().vectorBytes()) {
        return scan(searcher, waiting, goal);
      }
      int nearest = point.k() * shards / allShards;
      waiting = attempt(searcher, waiting, goal, nearest, k -> searcher.search(effort, k));
      wanted = nearest + 1;
    }
    return 0;
  }

  /** Compares the queries with every row that passes, and returns their number. */
  private int scan(Searcher searcher, QueryList queries, Goal goal) {
    IdMask mask = goal.mask();
    attempt(
        searcher,
        queries,
        goal,
        goal.k(),
        k ->
            mask.excluded() == 0
                ? searcher.search(Effort.EXACT, k)
                : searcher.searchAmong(mask, k));
    return queries.count();
  }

  /** Returns the queries for which too few of the nearest rows pass. */
  private QueryList attempt(
      Searcher searcher,
      QueryList queries,
      Goal goal,
      int nearest,
      IntFunction<MergedHits> search) {
    int atOnce = Math.max(1, MAX_CANDIDATES / Math.max(1, shards * nearest));
    QueryList unfilled = new QueryList(queries.count());
    for (int first = 0; first < queries.count(); first += atOnce) {
      QueryList some = queries.slice(first, Math.min(queries.count(), first + atOnce));
      searcher.load(some);
      searcher.resolve(some, search.apply(nearest), goal.mask(), unfilled);
    }
    return unfilled;
  }

  /**
   * The calibration counts hits over all of the build's shards, so the nearest n of a group of them
   * need the effort for a larger k.
   */
  private Calibration.Point pointFor(double nearest, Goal goal) {
    double overall = Math.ceil(Math.ceil(nearest) * allShards / shards);
    if (overall > Limits.MAX_K) {
      return goal.calibration().point(1);
    }
    double stricter =
        Math.min(Calibration.TOP_TARGET, 1 - (1 - goal.recall()) / FURTHEST_MISSED - 1e-9);
    return goal.calibration().point(Math.max(goal.recall(), stricter), (int) overall);
  }
}

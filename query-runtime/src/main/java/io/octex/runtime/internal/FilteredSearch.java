package io.octex.runtime.internal;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Searches for the rows that pass a mask. If k of a query's nearest n rows pass, they are its
 * answer, with the recall that was calibrated for n. The other queries try again with a larger n,
 * and in the end, or whenever that is cheaper, they are compared with every row that passes.
 */
final class FilteredSearch {
  /** The hits that pass may be the furthest of the n, which are missed about twice as often. */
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
  private final EffortSteps raise;
  private final int shards;
  private final int allShards;

  /** For a runtime that holds so many of the build's shards. */
  FilteredSearch(Manifest manifest, Model model, int shards) {
    this.model = model;
    this.shards = shards;
    allShards = manifest.shards().size();
    raise = new EffortSteps(Costs.of(model), manifest.distinctVectors() / allShards);
  }

  void run(Lane lane, List<Query> queries, Goal goal) {
    List<Query> waiting = queries;
    double share = goal.mask().share();
    Effort plain = raise.apply(goal.point().effort(), goal.raise());
    if (share == 1
        || (!plain.exact()
            && Math.pow(share, goal.k()) > 0.5)) { // Most queries will meet no hidden id.
      waiting = attempt(lane, waiting, goal, goal.k(), k -> lane.search(plain, k));
    }
    double wanted =
        Math.max(goal.k() + 1, (goal.k() + MARGIN * Math.sqrt(goal.k() * (1 - share))) / share);
    while (!waiting.isEmpty()) {
      Calibration.Point point = pointFor(wanted, goal);
      Effort effort = raise.apply(point.effort(), goal.raise());
      if (effort.exact()
          || SCAN_SPEEDUP * point.cost() * shards / allShards
              > (double) goal.mask().passed() * model.format().vectorBytes()) {
        attempt(
            lane,
            waiting,
            goal,
            goal.k(),
            k -> share == 1 ? lane.search(Effort.EXACT, k) : lane.searchAmong(goal.mask(), k));
        return;
      }
      int nearest = point.k() * shards / allShards;
      waiting = attempt(lane, waiting, goal, nearest, k -> lane.search(effort, k));
      wanted = nearest + 1;
    }
  }

  /** Returns the queries for which too few of the nearest rows pass. */
  private List<Query> attempt(
      Lane lane, List<Query> queries, Goal goal, int nearest, IntFunction<MergedHits> search) {
    int atOnce = Math.max(1, MAX_CANDIDATES / Math.max(1, shards * nearest));
    List<Query> unfilled = new ArrayList<>();
    for (int first = 0; first < queries.size(); first += atOnce) {
      List<Query> some = queries.subList(first, Math.min(queries.size(), first + atOnce));
      lane.load(some);
      unfilled.addAll(lane.resolve(some, search.apply(nearest), goal.mask()));
    }
    return unfilled;
  }

  /** The nearest n of some of the shards reach as far as more than n of all. */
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

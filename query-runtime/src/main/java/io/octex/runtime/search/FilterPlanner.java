package io.octex.runtime.search;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Decides how far a filtered query walks, or that it scans. If k of a query's nearest n rows pass,
 * they are its answer, with about the recall of a walk for n hits. For one thread.
 */
final class FilterPlanner {
  /**
   * A walk for a query's nearest rows.
   *
   * @param cost about the bytes that it reads
   */
  record Walk(int nearest, Effort effort, double cost) {}

  /**
   * While this share of the ids passes, a query's hits are nearly the rows that it finds anyway.
   */
  static final double BROAD = 0.8;

  /** Under a broad filter, so many times the rows of a walk's own k are trusted. */
  private static final double BROAD_DEPTH = 1.25;

  /** A pool needs about so many places for each row that a walk is to find. */
  private static final double LEAST_ROOM = 1.1;

  /** Standard deviations by which the expected number that pass exceeds k. */
  private static final double MARGIN = 2;

  private final Goal goal;

  private final EngineCosts costs;
  private final double shareOfBuild;
  private final int vectorBytes;
  private final Map<Integer, Optional<Walk>> broadWalks = new HashMap<>();
  private final Map<Integer, Optional<Walk>> narrowWalks = new HashMap<>();

  /** For a runtime that holds this share of the build's shards. */
  FilterPlanner(Goal goal, EngineCosts costs, int vectorBytes, double shareOfBuild) {
    this.goal = goal;
    this.costs = costs;
    this.vectorBytes = vectorBytes;
    this.shareOfBuild = shareOfBuild;
  }

  /** A query's first walk, unless a scan is cheaper. */
  Optional<Walk> first(QueryFilter filter, boolean inBulk) {
    if (filter.share() < BROAD) {
      return narrow(needed(filter.share())).filter(walk -> isCheaper(walk, filter, inBulk));
    }
    int nearest = filter.filters() ? (int) Math.ceil(needed(filter.share())) + 2 : goal.k();
    return broadWalks
        .computeIfAbsent(Math.min(nearest, Limits.MAX_K), this::broadWalk)
        .filter(walk -> isCheaper(walk, filter, inBulk));
  }

  /**
   * The walk after one that found too few hits, unless a scan is cheaper. If it found none, the ids
   * that pass lie elsewhere, and no walk is likely to reach them.
   */
  Optional<Walk> after(Walk last, int found, QueryFilter filter, boolean inBulk) {
    double share = Math.min(filter.share(), (double) found / last.nearest());
    double wanted =
        Math.max(last.nearest() + 1, needed(found == 0 ? 1 / (4.0 * last.nearest()) : share));
    // Few queries walk again, and each depth is a launch of its own, so these steps are longer.
    return narrow(2.0 * Long.highestOneBit((long) Math.ceil(wanted) - 1))
        .filter(walk -> isCheaper(walk, filter, inBulk));
  }

  /** How many rows are all but sure to hold k that pass, if this share does. */
  private double needed(double share) {
    return (goal.k() + MARGIN * Math.sqrt(goal.k() * (1 - share))) / share;
  }

  private boolean isCheaper(Walk walk, QueryFilter filter, boolean inBulk) {
    return !costs.isCheaper(filter, inBulk, vectorBytes, walk.cost());
  }

  private Optional<Walk> broadWalk(int nearest) {
    return walk(nearest, nearest / BROAD_DEPTH);
  }

  /** Depths rise in steps of the root of two, so that queries with like filters walk together. */
  private Optional<Walk> narrow(double wanted) {
    if (!(wanted <= Limits.MAX_K * shareOfBuild)) {
      return Optional.empty();
    }
    int power = Integer.highestOneBit((int) Math.ceil(wanted) - 1 | 1);
    int between = (int) Math.round(Math.sqrt(2) * power);
    return narrowWalks.computeIfAbsent(wanted <= between ? between : 2 * power, this::narrowWalk);
  }

  /** An effort counts hits over all of the build's shards, so some of them need that for more. */
  private Optional<Walk> narrowWalk(int nearest) {
    return walk(nearest, nearest / shareOfBuild);
  }

  /** The goal's effort, widened if it is for fewer than so many hits. */
  private Optional<Walk> walk(int nearest, double hits) {
    Calibration.Point point = goal.point();
    if (point.effort().exact()) {
      return Optional.empty();
    }
    Effort effort = point.effort().widened(Math.max(1, hits / point.k()));
    if (hits > point.k() && LEAST_ROOM * effort.anchor() > effort.pool()) {
      return Optional.empty();
    }
    // Only rows that were reranked are returned.
    int depth = Math.max(effort.rerank(), Math.min(effort.pool(), nearest));
    return Optional.of(
        new Walk(
            nearest,
            effort.withRerank(depth, effort.rerankSlack()),
            point.cost() * shareOfBuild * effort.pool() / point.effort().pool()));
  }
}

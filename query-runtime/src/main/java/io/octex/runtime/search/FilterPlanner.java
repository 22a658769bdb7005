package io.octex.runtime.search;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.engine.Effort;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether a query walks, scans the sketches or is searched exactly, and what it does next
 * if that leaves it unsure. For one thread.
 */
final class FilterPlanner {
  /**
   * One try. Queries with equal plans are searched together.
   *
   * @param filters whether the engine is given the queries' filters
   * @param isLastWalk whether a scan follows if this leaves a query unsure
   */
  record Plan(Effort effort, boolean filters, boolean isLastWalk) {}

  /**
   * The shards that are searched.
   *
   * @param landmarks those of all shards
   * @param shareOfBuild of the build's shards
   */
  record Layout(int vectorBytes, int sketchBytes, int shards, int landmarks, double shareOfBuild) {}

  private record Walk(Effort effort, double cost) {}

  /** Shares are rounded down to levels, so that queries with like filters walk together. */
  private static final int LEVELS_PER_HALVING = 4;

  private static final double FIRST_LEVEL_SHARE = 0.99;

  /** A second try goes so many times as deep. */
  private static final int DEEPER = 4;

  /** About one second walk in so many spares its query a scan. */
  private static final int SECOND_WALK_ODDS = 8;

  /** Standard deviations by which the rows that pass in the trusted part of a pool suffice. */
  private static final double MARGIN = 3;

  /** A pool of this size doubles the time of each step, as fewer walks fit on an engine at once. */
  private static final double SLOW_POOL = 1000;

  /** A scan reranks so many rows, and so many more for each hit. */
  private static final int SCAN_DEPTH = 128;

  private static final int SCAN_DEPTH_PER_HIT = 4;

  /** Above this recall, a scan trusts a quarter of its depth and not half. */
  private static final double STRICT_TARGET = 0.995;

  private final Calibration.Point point;
  private final int k;
  private final EngineCosts costs;
  private final Layout layout;
  private final Map<Integer, Optional<Walk>> walksByLevel = new HashMap<>();

  FilterPlanner(Goal goal, EngineCosts costs, Layout layout) {
    point = goal.point();
    k = goal.k();
    this.costs = costs;
    this.layout = layout;
  }

  Plan first(QueryFilter filter, Sharing sharing) {
    if (!point.effort().walks()) {
      return new Plan(point.effort(), filter.filters() || !point.effort().exact(), true);
    }
    Optional<Walk> walk =
        filter.filters()
            ? walk(level(filter.share()))
            : Optional.of(
                new Walk(reranking(point.effort()), point.cost() * layout.shareOfBuild()));
    Effort scan = cheaperScan(filter, sharing, firstDepth());
    return walk.isPresent() && walk.get().cost() < cost(scan, filter, sharing)
        ? new Plan(walk.get().effort(), filter.filters(), !filter.filters())
        : new Plan(scan, filter.filters(), true);
  }

  /**
   * Where few rows near a query pass, those that do often lie far away. So a deeper walk is tried
   * only once, and only if it is cheap beside a scan.
   */
  Plan after(Plan last, QueryFilter filter, Sharing sharing) {
    if (!last.effort().walks()) {
      int depth = last.effort().rerank();
      int deeper =
          depth == Effort.MAX_POOL ? Integer.MAX_VALUE : Math.min(Effort.MAX_POOL, DEEPER * depth);
      return new Plan(cheaperScan(filter, sharing, deeper), true, true);
    }
    Effort scan = cheaperScan(filter, sharing, firstDepth());
    Effort next =
        walk(level(filter.share() / DEEPER))
            .filter(
                walk ->
                    !last.isLastWalk()
                        && SECOND_WALK_ODDS * walk.cost() < cost(scan, filter, sharing))
            .map(Walk::effort)
            .orElse(scan);
    return new Plan(next, filter.filters(), true);
  }

  /** Where walks need a deep rerank, sketches rank poorly, and a scan needs one too. */
  private int firstDepth() {
    return Math.max(SCAN_DEPTH + SCAN_DEPTH_PER_HIT * k, DEEPER * point.effort().rerank());
  }

  private Effort cheaperScan(QueryFilter filter, Sharing sharing, int depth) {
    if ((!filter.filters() && point.effort().walks())
        || point.effort().fullVectors()
        || depth > Effort.MAX_POOL) {
      return Effort.EXACT;
    }
    Effort scan = Effort.scan(depth, depth / (point.target() > STRICT_TARGET ? 4 : 2));
    return cost(scan, filter, sharing) < cost(Effort.EXACT, filter, sharing) ? scan : Effort.EXACT;
  }

  private double cost(Effort scan, QueryFilter filter, Sharing sharing) {
    return scan.exact()
        ? costs.exactScan(filter, sharing, layout.vectorBytes())
        : costs.sketchScan(filter, sharing, layout.sketchBytes())
            + costs.perRerankedByte() * layout.shards() * scan.rerank() * layout.vectorBytes();
  }

  private static int level(double share) {
    double halvings = Math.log(FIRST_LEVEL_SHARE / share) / Math.log(2);
    return (int) Math.max(0, Math.ceil(LEVELS_PER_HALVING * halvings));
  }

  private Optional<Walk> walk(int level) {
    return walksByLevel.computeIfAbsent(level, this::filteredWalk);
  }

  private Optional<Walk> filteredWalk(int level) {
    Effort plain = reranking(point.effort());
    Effort anchored = plain.anchor() > 0 ? plain : plain.anchoredAt(Math.min(k, plain.pool()));
    double factor = Math.pow(2, (double) level / LEVELS_PER_HALVING);
    double share = FIRST_LEVEL_SHARE / factor;
    double wanted = Math.max(anchored.anchor(), Math.ceil((double) k / layout.shards()));
    double needed = (wanted + MARGIN * Math.sqrt(wanted * (1 - share))) / share;
    double leastPool = 2 * Math.ceil(needed) - anchored.anchor(); // See Effort.trustedRanks.
    if (!(leastPool <= Effort.MAX_POOL)) {
      return Optional.empty();
    }
    Effort effort = anchored.thinned(factor, (int) leastPool);
    double reach = (double) anchored.widened(factor).pool() / plain.pool();
    double slowdown = (SLOW_POOL + effort.pool()) / (SLOW_POOL + plain.pool());
    double cost = point.cost() * layout.shareOfBuild();
    // The landmarks cost the same however far the walk then goes.
    double fixed =
        plain.usesLandmarks()
            ? Math.min(
                cost / 2, costs.perLandmarkByte() * layout.landmarks() * layout.sketchBytes())
            : 0;
    return Optional.of(new Walk(effort, fixed + (cost - fixed) * reach * slowdown));
  }

  /** Only rows that were reranked are returned. */
  private Effort reranking(Effort effort) {
    int depth = Math.min(effort.pool(), k);
    return effort.rerank() >= depth ? effort : effort.withRerank(depth, effort.rerankSlack());
  }
}

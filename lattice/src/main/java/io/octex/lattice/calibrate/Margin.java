package io.octex.lattice.calibrate;

import io.octex.lattice.calibrate.Trial.Outcome;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What an effort keeps in hand when it was measured on the index's own rows, and not on real
 * queries. Such queries may be harder, but the slack that a recall needs differs little between
 * kinds of data and of query: a harder query finds more rows within it. So the margin is a least
 * slack, a pool with room for those rows, and half the misses that the target allows.
 */
public final class Margin {
  /** The smallest pool. */
  static final int MIN_POOL = 176;

  /** On the sets measured, this much more slack leaves about 1/e of the misses. */
  private static final double SLACK_SCALE = 0.03;

  private static final double RERANK_SHARE = 0.65;
  private static final double MISSES = 2;

  /** A slack that every row of a pool lies within. */
  private static final float ANY_SLACK = 1000;

  private Margin() {}

  /**
   * What to expect of each effort, from trials of rows as they are and without their families. The
   * second is a harsh stand-in, since the graph was built around the hidden rows, so only the first
   * trial's misses count twice.
   */
  static List<Outcome> combine(List<Outcome> plain, List<Outcome> fresh) {
    return IntStream.range(0, plain.size())
        .mapToObj(i -> combine(plain.get(i), fresh.get(i)))
        .toList();
  }

  private static Outcome combine(Outcome plain, Outcome fresh) {
    return new Outcome(
        plain.effort(),
        Math.min(1 - MISSES * (1 - plain.recall()), fresh.recall()),
        1 - MISSES * (1 - plain.trusted()),
        Math.max(plain.lost(), fresh.lost()),
        Math.max(plain.expansions(), fresh.expansions()),
        Math.max(plain.cost(), fresh.cost()));
  }

  /** Whether the queries that go astray make up at most half of the misses that a target allows. */
  static boolean losesFew(Outcome outcome, double target) {
    return MISSES * outcome.lost() <= 1 - target;
  }

  /** Whether an effort has the least slacks for a target. */
  static boolean allows(Effort effort, double target) {
    float least = slack(target, effort.anchor());
    return effort.slack() >= least
        && (effort.fullVectors() || effort.rerankSlack() >= RERANK_SHARE * least);
  }

  /** The least slack. The more hits, the fewer of them lie near the edge of a walk's reach. */
  static float slack(double target, int anchor) {
    double slack =
        -SLACK_SCALE
            * StrictMath.log(1 - target)
            * Math.sqrt(Math.min(1, (double) Calibration.K / anchor));
    return Math.round(slack * 1000) / 1000f;
  }

  /**
   * Gives the margin to an effort of format 1. Under inner product its slack was a share of the
   * product, which has no equal now, so its pool alone bounds the walk.
   */
  public static Effort addTo(Effort effort, double target, Metric metric) {
    if (effort.exact()) {
      return effort;
    }
    float least = slack(target, effort.anchor());
    boolean product = metric == Metric.IP;
    int pool =
        Math.min(
            Effort.MAX_POOL, product ? 2 * effort.pool() : Math.max(MIN_POOL, 3 * effort.pool()));
    return effort.atLeast(
        new Effort(
            0,
            0,
            Ladder.waves(pool, effort.starts()),
            0,
            product ? ANY_SLACK : least,
            pool,
            0,
            (float) (RERANK_SHARE * least),
            false));
  }
}

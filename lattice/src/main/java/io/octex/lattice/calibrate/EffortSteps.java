package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;

/**
 * The efforts that an audit tries when a calibrated one falls short. Each step costs about half as
 * much again as the one below it.
 *
 * @param rows those of a shard
 */
public record EffortSteps(Costs costs, long rows) {
  /** The last step that walks. It goes by full vectors, for queries that sketches misjudge. */
  public static final int LAST_WALK = 11;

  /** The step that is always exact search. */
  public static final int EXACT = LAST_WALK + 1;

  private static final double SLACK_STEP = 1.2;
  private static final double POOL_STEP = 1.4;
  private static final float LEAST_SLACK = 0.04f;
  private static final int LEAST_POOL = 72;

  /** An effort so many steps up, or exact search where that would cost less. */
  public Effort apply(Effort effort, int steps) {
    if (steps == 0 || effort.exact()) {
      return effort;
    }
    double slacks = StrictMath.pow(SLACK_STEP, steps);
    int pool =
        (int)
            Math.min(
                Effort.MAX_POOL,
                Math.max(LEAST_POOL, effort.pool()) * StrictMath.pow(POOL_STEP, steps));
    int starts = Math.min(pool, effort.starts() * (1 + steps / 4));
    boolean fullVectors = effort.fullVectors() || steps >= LAST_WALK;
    Effort raised =
        new Effort(
            effort.read(),
            starts,
            Ladder.waves(pool, starts),
            effort.anchor(),
            (float) (slacks * Math.max(LEAST_SLACK, effort.slack())),
            pool,
            (int) Math.min(pool, effort.rerank() * (fullVectors ? 1 : slacks)),
            fullVectors ? 0 : (float) (slacks * Math.max(LEAST_SLACK, effort.rerankSlack())),
            fullVectors);
    return steps >= EXACT || costs.most(raised, rows) > costs.exact(rows) ? Effort.EXACT : raised;
  }
}

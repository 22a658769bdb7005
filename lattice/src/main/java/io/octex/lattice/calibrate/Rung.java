package io.octex.lattice.calibrate;

/** A place on a {@link Ladder}: a level, from 0, for each way in which a walk can work harder. */
public record Rung(int reach, int pool, int rerank, int landmarks) {
  public static final Rung LOWEST = new Rung(0, 0, 0, 0);

  Rung plus(int times, Rung step) {
    return new Rung(
        reach + times * step.reach,
        pool + times * step.pool,
        rerank + times * step.rerank,
        landmarks + times * step.landmarks);
  }

  /** The nearest rung between the lowest and this top. */
  Rung within(Rung top) {
    return new Rung(
        Math.max(0, Math.min(top.reach, reach)),
        Math.max(0, Math.min(top.pool, pool)),
        Math.max(0, Math.min(top.rerank, rerank)),
        Math.max(0, Math.min(top.landmarks, landmarks)));
  }
}

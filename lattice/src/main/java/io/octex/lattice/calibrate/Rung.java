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

  Rung withLandmarks(int level) {
    return new Rung(reach, pool, rerank, level);
  }

  /** The higher level in each way. */
  public Rung atLeast(Rung other) {
    return new Rung(
        Math.max(reach, other.reach),
        Math.max(pool, other.pool),
        Math.max(rerank, other.rerank),
        Math.max(landmarks, other.landmarks));
  }

  /** The nearest rung between two others. */
  Rung within(Rung bottom, Rung top) {
    return new Rung(
            Math.min(top.reach, reach),
            Math.min(top.pool, pool),
            Math.min(top.rerank, rerank),
            Math.min(top.landmarks, landmarks))
        .atLeast(bottom);
  }
}

package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** The walks worth trying for one number of hits, each at a {@link Rung}. */
public final class Ladder {
  /** The lowest levels of reach have the least slack, and end after one wave more each. */
  private static final int FEW_WAVES = 4;

  private static final float FIRST_SLACK = 0.02f;
  private static final double SLACK_STEP = 1.06;

  /** Beyond this slack, a walk that still misses needs far more, and the steps get longer. */
  private static final double WIDE_SLACK = 0.5;

  private static final float[] SLACKS = slacks();

  private static final int[] POOLS = {
    32,
    48,
    64,
    80,
    96,
    112,
    128,
    160,
    192,
    224,
    256,
    320,
    384,
    448,
    512,
    640,
    768,
    896,
    1024,
    1280,
    1536,
    1792,
    Effort.MAX_POOL
  };

  private static final float[] LANDMARK_SLACKS = {
    0, 0.04f, 0.06f, 0.08f, 0.1f, 0.125f, 0.16f, 0.2f, 0.25f, 0.32f, 0.4f, 0.5f, 0.7f, 1, 2, 10
  };

  /** The entries that a thread block takes at once. */
  private static final int WAVE_ENTRIES = 512;

  /** A wave gets as many entries again for each so many places in the pool. */
  private static final int WAVE_POOL = 512;

  /** A rerank's least depth, in tenths of k, and its slack. */
  private record Rerank(int tenths, float slack) {}

  /** The level above these walks on full vectors, and needs no rerank. */
  private static final List<Rerank> RERANKS =
      List.of(
          new Rerank(10, 0),
          new Rerank(12, 0.015f),
          new Rerank(14, 0.03f),
          new Rerank(16, 0.04f),
          new Rerank(16, 0.05f),
          new Rerank(16, 0.065f),
          new Rerank(16, 0.08f),
          new Rerank(16, 0.095f),
          new Rerank(16, 0.11f),
          new Rerank(16, 0.13f),
          new Rerank(20, 0.16f),
          new Rerank(24, 0.2f),
          new Rerank(32, 0.3f),
          new Rerank(64, 0.5f),
          new Rerank(128, 1),
          new Rerank(10 * Effort.MAX_POOL, 1));

  private static final float GENEROUS_SLACK = 0.25f;
  private static final int GENEROUS_POOL = 1024;

  private static final Rerank GENEROUS_RERANK = new Rerank(64, GENEROUS_SLACK);

  private final Settings settings;
  private final int hits;
  private final int anchor;
  private final int[] pools;
  private final Rung top;

  /** For {@code k} hits, of which a shard is expected to hold this share. */
  public Ladder(Costs costs, int k, double share) {
    settings = costs.settings();
    hits = Math.max(k, Calibration.K);
    anchor = Math.max(Calibration.K / 2, (int) Math.ceil(k * share));
    pools = Arrays.stream(POOLS).filter(pool -> pool >= k).toArray();
    top =
        new Rung(
            FEW_WAVES + SLACKS.length - 1,
            pools.length - 1,
            RERANKS.size(),
            costs.landmarks() == 0 ? 0 : LANDMARK_SLACKS.length - 1);
  }

  public Effort effort(Rung rung) {
    boolean fullVectors = rung.rerank() == RERANKS.size();
    return effort(
        LANDMARK_SLACKS[rung.landmarks()],
        rung.reach() < FEW_WAVES ? rung.reach() + 1 : 0,
        SLACKS[Math.max(0, rung.reach() - FEW_WAVES)],
        pools[rung.pool()],
        RERANKS.get(fullVectors ? 0 : rung.rerank()),
        fullVectors);
  }

  /** For queries that nothing is known of. It is far more than most need. */
  public Effort generous() {
    return effort(
        LANDMARK_SLACKS[top.landmarks()],
        0,
        GENEROUS_SLACK,
        Math.min(Effort.MAX_POOL, GENEROUS_POOL + 2 * (hits - Calibration.K)),
        GENEROUS_RERANK,
        false);
  }

  Rung top() {
    return top;
  }

  /** Without {@code fewWaves} the slack ends a walk, and the waves bound only one that wanders. */
  private Effort effort(
      float landmarkSlack,
      int fewWaves,
      float slack,
      int pool,
      Rerank rerank,
      boolean fullVectors) {
    int starts = Math.min(pool, WAVE_ENTRIES / settings.rowLength() * (1 + pool / WAVE_POOL));
    return new Effort(
        landmarkSlack,
        settings.listLength(),
        starts,
        fewWaves > 0 ? fewWaves : Math.min(1024, 48 + 2 * pool / starts),
        anchor,
        slack,
        pool,
        Math.min(pool, rerank.tenths() * hits / 10),
        rerank.slack(),
        fullVectors);
  }

  private static float[] slacks() {
    double[] steps =
        DoubleStream.iterate(
                FIRST_SLACK,
                slack -> slack < 1000,
                slack -> slack * (slack < WIDE_SLACK ? SLACK_STEP : 2))
            .toArray();
    float[] slacks = new float[steps.length];
    for (int level = 0; level < slacks.length; level++) {
      slacks[level] = Math.round(steps[level] * 1000) / 1000f;
    }
    return slacks;
  }
}

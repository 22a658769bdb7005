package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The walks worth trying, by rising cost. Each rung has more slack than the one below it, and a
 * pool for some multiple of what that one expanded, so the ladder fits itself to the data.
 */
public final class Ladder {
  private static final float FIRST_SLACK = 0.02f;
  private static final float SLACK_STEP = 1.2f;

  /** Beyond this slack, a walk that still misses needs far more, and the steps get longer. */
  private static final float WIDE_SLACK = 0.5f;

  private static final float MAX_SLACK = 1000;

  /**
   * A pool's size over what the usual query expands: little more, or with room for hard queries.
   */
  private static final double TIGHT = 1.35;

  private static final double ROOMY = 2.5;
  private static final double POOL_STEP = 1.5;
  private static final int MIN_POOL = 32;
  private static final int FEW_WAVES = 4;

  /** The entries that a thread block takes at once. */
  private static final int WAVE_ENTRIES = 512;

  /** A rerank's least depth, in tenths of k, and its slack. */
  private record Rerank(int tenths, float slack) {}

  private static final List<Rerank> RERANKS =
      List.of(
          new Rerank(10, 0),
          new Rerank(12, 0.015f),
          new Rerank(14, 0.03f),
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
          new Rerank(128, 1));

  private final Settings settings;
  private final int k;
  private final int anchor;
  private final double poolMargin;

  /** The ladders for {@code k} hits, of which a shard is expected to hold this share. */
  public static List<Ladder> both(Settings settings, int k, double share) {
    return List.of(new Ladder(settings, k, share, TIGHT), roomy(settings, k, share));
  }

  static Ladder roomy(Settings settings, int k, double share) {
    return new Ladder(settings, k, share, ROOMY);
  }

  private Ladder(Settings settings, int k, double share, double poolMargin) {
    this.settings = settings;
    this.k = k;
    this.poolMargin = poolMargin;
    anchor = Math.max(Calibration.K / 2, (int) Math.ceil(k * share));
  }

  /** The lowest rungs have the least slack, and end after a few waves. */
  public Effort first() {
    return rung(FIRST_SLACK, Math.max(MIN_POOL, k * TIGHT), false)
        .withWaves(k > Calibration.K ? FEW_WAVES : 1);
  }

  /** The lowest rung that keeps the {@link Margin} for a target. */
  Effort firstWithMargin(double target) {
    return rung(Margin.slack(target, anchor), Math.max(Margin.MIN_POOL, 2 * k), false);
  }

  /** The rung above one on which a query expanded so many rows, unless that was the top. */
  public Optional<Effort> next(Effort rung, double expansions) {
    if (rung.waves() < FEW_WAVES) {
      return Optional.of(rung.withWaves(rung.waves() + 1));
    }
    if (rung.slack() > MAX_SLACK || expansions >= Effort.MAX_POOL) {
      return Optional.empty();
    }
    float step = rung.waves() == FEW_WAVES ? 1 : rung.slack() < WIDE_SLACK ? SLACK_STEP : 2;
    double pool = Math.max(rung.pool(), Math.min(POOL_STEP * rung.pool(), poolMargin * expansions));
    return Optional.of(
        rung(Math.max(rung.slack() + 0.001f, step * rung.slack()), pool, rung.fullVectors()));
  }

  /** A rung halfway between two others, if they differ in slack. */
  public Optional<Effort> between(Effort lower, Effort upper) {
    return lower.waves() <= FEW_WAVES
        ? Optional.empty()
        : Optional.of(
            rung(
                (lower.slack() + upper.slack()) / 2,
                (lower.pool() + upper.pool()) / 2.0,
                lower.fullVectors()));
  }

  /** A rung with each rerank that it allows, from the shallowest to that of its whole pool. */
  public List<Effort> reranks(Effort rung) {
    int hits = Math.max(k, Calibration.K);
    if (rung.fullVectors()) {
      return List.of(rung.withRerank(hits, 0));
    }
    return Stream.concat(
            RERANKS.stream()
                .filter(rerank -> rerank.tenths() * hits / 10 < rung.pool())
                .map(rerank -> rung.withRerank(rerank.tenths() * hits / 10, rerank.slack())),
            Stream.of(rung.withRerank(rung.pool(), 1)))
        .toList();
  }

  /** The slack ends a walk. The waves only bound the rare one that would wander. */
  static int waves(int pool, int starts) {
    return Math.min(1024, 48 + 2 * pool / starts);
  }

  private Effort rung(float slack, double wantedPool, boolean fullVectors) {
    int pool = Math.min(Effort.MAX_POOL, 16 * (int) Math.ceil(wantedPool / 16));
    int expansions = (int) Math.max(Math.min(k, pool), pool / poolMargin);
    int starts = Math.min(pool, WAVE_ENTRIES / settings.rowLength() * (1 + expansions / 288));
    return new Effort(
        settings.listLength(),
        starts,
        waves(pool, starts),
        anchor,
        Math.round(slack * 1000) / 1000f,
        pool,
        pool,
        0,
        fullVectors);
  }
}

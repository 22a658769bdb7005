package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The walks worth trying, by rising cost. Each rung has more slack than the one below it, and a
 * pool that holds a little more than that one expanded, so the ladder fits itself to the data.
 */
public final class Ladder {
  private static final float FIRST_SLACK = 0.02f;
  private static final float SLACK_STEP = 1.2f;
  private static final float MAX_SLACK = 1000;
  private static final double POOL_MARGIN = 1.35;
  private static final int MIN_POOL = 32;
  private static final int FEW_WAVES = 4;

  /** The entries that a thread block takes at once. */
  private static final int WAVE_ENTRIES = 512;

  /** Depths of rerank, in tenths of k, for as far as the pool allows. */
  private static final List<Integer> RERANKS =
      List.of(10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536);

  private final Settings settings;
  private final int k;
  private final int anchor;

  /** For {@code k} hits, of which a shard is expected to hold this share. */
  public Ladder(Settings settings, int k, double share) {
    this.settings = settings;
    this.k = k;
    anchor = Math.max(Calibration.K / 2, (int) Math.ceil(k * share));
  }

  /** The lowest rungs have the least slack, and end after a few waves. */
  public Effort first() {
    return rung(FIRST_SLACK, Math.max(MIN_POOL, k * POOL_MARGIN))
        .withWaves(k > Calibration.K ? FEW_WAVES : 1);
  }

  /** The rung above one on which a query expanded so many rows, unless that was the top. */
  public Optional<Effort> next(Effort rung, double expansions) {
    if (rung.waves() <= FEW_WAVES) {
      return Optional.of(
          rung.waves() < FEW_WAVES
              ? rung.withWaves(rung.waves() + 1)
              : rung(FIRST_SLACK, Math.max(rung.pool(), expansions * POOL_MARGIN)));
    }
    return rung.slack() > MAX_SLACK || expansions >= Effort.MAX_POOL
        ? Optional.empty()
        : Optional.of(
            rung(rung.slack() * SLACK_STEP, Math.max(rung.pool(), expansions * POOL_MARGIN)));
  }

  /** A rung halfway between two others, if they differ in slack. */
  public Optional<Effort> between(Effort lower, Effort upper) {
    return lower.waves() <= FEW_WAVES
        ? Optional.empty()
        : Optional.of(
            rung((lower.slack() + upper.slack()) / 2, (lower.pool() + upper.pool()) / 2.0));
  }

  /** A rung with each depth of rerank that it allows, from the shallowest. */
  public List<Effort> reranks(Effort rung) {
    return Stream.concat(
            RERANKS.stream()
                .map(tenths -> tenths * Math.max(k, Calibration.K) / 10)
                .filter(depth -> depth < rung.pool()),
            Stream.of(rung.pool()))
        .map(rung::withRerank)
        .toList();
  }

  /** About the bytes that one query reads from a shard, given its mean number of expansions. */
  public static double cost(Model model, int rows, Effort effort, double expansions) {
    if (effort.exact()) {
      return (double) rows * model.format().vectorBytes();
    }
    Settings settings = model.settings();
    double offered = settings.copies() * effort.read() + expansions * settings.rowLength();
    // About half of the rows offered were seen before.
    return offered * (Integer.BYTES + settings.sketchBytes() / 2.0)
        + (double) effort.rerank() * model.format().vectorBytes();
  }

  private Effort rung(float slack, double wantedPool) {
    int pool = Math.min(Effort.MAX_POOL, 16 * (int) Math.ceil(wantedPool / 16));
    int starts = Math.min(pool, WAVE_ENTRIES / settings.rowLength() * (1 + pool / 384));
    // The slack ends a walk. The waves only bound the rare one that would wander.
    return new Effort(
        settings.listLength(),
        starts,
        48 + 2 * pool / starts,
        anchor,
        Math.round(slack * 1000) / 1000f,
        pool,
        pool);
  }
}

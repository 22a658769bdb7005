package io.octex.lattice.engine;

import io.octex.lattice.model.Settings;

/** The self-search passes that give a shard its neighbor rows. */
public final class NeighborPasses {
  private static final int STARTS = 32;

  /** Fewer blurred rows than this share cannot cost the shard its recall. */
  private static final double BLURRED_SHARE = 0.001;

  /** Each pass links some twenty times as many rows of a blurred family as the one before it. */
  private static final int BLURRED_PASSES = 4;

  private static final int BLURRED_WAVES = 4;

  /** Each level of far edges comes from ranges that are this many times shorter. */
  private static final int RANGES = 16;

  private static final int MIN_RANGE_ROWS = 16;
  private static final int TRIAL_ROWS = 4096;

  /** A level is left out unless this share of the rows would gain much from it. */
  private static final double WORTHWHILE = 0.05;

  private NeighborPasses() {}

  /**
   * Runs every pass on a shard that has its sketches and lists. Only blurred rows need the full
   * vectors.
   */
  public static void run(Shard shard, Runnable loadVectors) {
    runPasses(shard);
    addFarEdges(shard);
    if (shard.countBlurred() > BLURRED_SHARE * shard.rows()) {
      loadVectors.run();
      relinkBlurred(shard);
      addFarEdges(shard);
    }
  }

  /** The passes by sketches, which are all that ordinary data needs. */
  static void runPasses(Shard shard) {
    Settings settings = shard.model().settings();
    int passes = settings.passes().size();
    for (int pass = 0; pass < passes; pass++) {
      // Later passes read coarser lists, which join the parts of a family that fine cells split.
      shard.runPass(
          selfSearch(settings, settings.passes().get(pass)),
          pass * settings.spacings().size() / passes);
    }
  }

  /** The pool is wider than a neighbor row, so that there are neighbors to choose among. */
  public static Effort selfSearch(Settings settings, int waves) {
    return new Effort(
        settings.listLength(), STARTS, waves, Math.max(STARTS, settings.rowLength()) + 16, 0);
  }

  /**
   * Ties between sketches can split a family into parts with no edge between them. The far edges
   * and the coarse lists join those, before the passes replace them with each row's nearest.
   */
  private static void relinkBlurred(Shard shard) {
    Settings settings = shard.model().settings();
    for (int left = BLURRED_PASSES - 1; left >= 0; left--) {
      shard.runBlurredPass(
          selfSearch(settings, BLURRED_WAVES).onFullVectors(),
          left * (settings.spacings().size() - 1) / (BLURRED_PASSES - 1));
    }
  }

  /**
   * A trial on the first ranges decides on each level, so data without families pays for no more.
   */
  private static void addFarEdges(Shard shard) {
    for (int range = shard.rows() / RANGES; range >= MIN_RANGE_ROWS; range /= RANGES) {
      int tried = range * Math.max(1, Math.min(shard.rows() / RANGES, TRIAL_ROWS) / range);
      int gaining = shard.findFarEdges(new FarSearch(range, tried, true));

      if (gaining > WORTHWHILE * tried) {
        shard.findFarEdges(new FarSearch(range, shard.rows(), false));
      }
    }
  }
}

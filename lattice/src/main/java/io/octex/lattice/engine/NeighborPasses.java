package io.octex.lattice.engine;

import io.octex.lattice.model.Settings;

/** The self-search passes that give a shard its neighbor rows. */
public final class NeighborPasses {
  private static final int STARTS = 32;

  /** Fewer blurred rows than this share cannot cost the shard its recall. */
  private static final double BLURRED_SHARE = 0.001;

  /** Each pass links some twenty times as many rows of a blurred family as the one before it. */
  public static int BLURRED_PASSES = Integer.getInteger("bpasses", 4);

  private static final int BLURRED_WAVES = 4;

  /** Each level of far edges comes from ranges that are this many times shorter. */
  private static final int RANGES = 16;

  private static final int MIN_RANGE_ROWS = 64;
  private static final int TRIAL_ROWS = 4096;

  /** A level is left out unless it gives the rows at least this share of their entries. */
  public static double WORTHWHILE = Double.parseDouble(System.getProperty("worth", "0.05"));

  private NeighborPasses() {}

  /**
   * Runs every pass on a shard that has its sketches and lists. Only blurred rows need the full
   * vectors.
   */
  public static void run(Shard shard, Runnable loadVectors) {
    Settings settings = shard.model().settings();
    for (int waves : settings.passes()) {
      shard.runPass(selfSearch(settings, waves));
    }
    if (Boolean.getBoolean("debug"))
      System.out.println("blurred " + (double) shard.countBlurred() / shard.rows());
    if (shard.countBlurred() > BLURRED_SHARE * shard.rows() && BLURRED_PASSES > 0) {
      loadVectors.run();
      for (int pass = 0; pass < BLURRED_PASSES; pass++) {
        shard.runBlurredPass(selfSearch(settings, BLURRED_WAVES).onFullVectors());
      }
    }
    addFarEdges(shard);
  }

  /** The pool is wider than a neighbor row, so that there are neighbors to choose among. */
  public static Effort selfSearch(Settings settings, int waves) {
    return new Effort(
        settings.listLength(), STARTS, waves, Math.max(STARTS, settings.rowLength()) + 16, 0);
  }

  /**
   * A trial on the first ranges decides on each level, so data without families pays for no more.
   */
  public static void addFarEdges(Shard shard) {
    int entries = shard.model().settings().rowLength();
    for (int range = shard.rows() / RANGES;
        range >= MIN_RANGE_ROWS
            && (long) range * Integer.getInteger("deepest", 1 << 28) >= shard.rows() - 4096;
        range /= RANGES) {
      int tried = range * Math.max(1, Math.min(RANGES, TRIAL_ROWS / range));
      long edges = shard.findFarEdges(new FarSearch(range, tried, true));
      if (Boolean.getBoolean("debug"))
        System.out.println("range " + range + " far " + (double) edges / tried);
      if (edges >= WORTHWHILE * entries * tried) {
        shard.findFarEdges(new FarSearch(range, shard.rows(), false));
      }
    }
  }
}

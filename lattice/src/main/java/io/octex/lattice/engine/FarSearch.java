package io.octex.lattice.engine;

import io.octex.lattice.model.Settings;

/**
 * A search for far edges, which lead out of a row's family of near copies. Rows are in hash order,
 * so a range of them is a random subset, with few of a row's siblings. Each range gets a graph of
 * its own, from random neighbors and the usual passes. A row's nearest rows in it then take the
 * place of entries that add little to its neighbor row.
 *
 * @param rangeRows the rows in each range
 * @param rows how many of the shard's first rows search: all, or whole ranges for a trial
 * @param trial whether the neighbor rows stay as they are
 */
public record FarSearch(int rangeRows, int rows, boolean trial) {
  /**
   * An entry is a near copy of another if their squared distance is this many times less than its
   * own.
   */
  public static final float SHADOW = 2.2f;

  /** A family ends where the next row's squared distance is this many times the last sibling's. */
  public static final float GAP = 2;

  /** The self-search passes that build a range's graph. */
  public static final int PASSES = 4;

  private static final int STARTS = 16;
  private static final int WAVES = 2;

  /** The search of each pass, and the last one, whose pool holds a row's candidates. */
  public static Effort selfSearch(Settings settings) {
    // A kernel holds the sketches of a neighbor row and of this pool in 64 KiB.
    return new Effort(0, STARTS, WAVES, settings.rowLength() > 80 ? 24 : 32, 0);
  }

  /** At most half a neighbor row, so that a range's graph takes no more memory than a pass does. */
  public static int rowLength(Settings settings) {
    return Math.min(settings.rowLength() / 2, selfSearch(settings).pool());
  }
}

package io.octex.lattice.engine;

import io.octex.lattice.model.Settings;
import java.util.Collections;
import java.util.List;

/**
 * A search for far edges, which lead out of a row's family of near copies. Rows are in hash order,
 * so a range of them is a random subset, with few of a row's siblings. Each range gets a graph of
 * its own, from random neighbors and the usual passes. A row's nearest rows in it then take the
 * place of entries that add little to its neighbor row.
 *
 * @param rangeRows the rows in each range
 * @param rows how many of the shard's first rows search: all, or whole ranges for a trial
 * @param trial whether the far edges are only counted
 */
public record FarSearch(int rangeRows, int rows, boolean trial) {
  /** An entry is a near copy of another if their distance is this many times less than its own. */
  public static float SHADOW = Float.parseFloat(System.getProperty("shadow", "2.2"));

  /** A family ends where the next row is this many times further than the last sibling. */
  public static float GAP = Float.parseFloat(System.getProperty("gap", "2"));

  public static int QUOTA = Integer.getInteger("quota", 3);

  public static int PASSES = Integer.getInteger("fpasses", 4);
  private static final int STARTS = 16;
  public static int WAVES = Integer.getInteger("fwaves", 2);

  /** The self-searches that build the ranges' graphs. */
  public static List<Effort> passes(Settings settings) {
    return Collections.nCopies(PASSES, lastSearch(settings));
  }

  /** The self-search whose pool holds a row's candidates. */
  public static Effort lastSearch(Settings settings) {
    // A kernel holds the sketches of a neighbor row and of this pool in 64 KiB.
    return new Effort(0, STARTS, WAVES, settings.rowLength() > 80 ? 24 : 32, 0);
  }

  /** Half a neighbor row, so that a range's graph takes no more memory than a pass does. */
  public static int rowLength(Settings settings) {
    return Math.min(settings.rowLength() / 2, lastSearch(settings).pool());
  }
}

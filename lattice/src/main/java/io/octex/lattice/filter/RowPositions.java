package io.octex.lattice.filter;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which positions each row of a shard has. It never changes, and is compared by identity. */
public final class RowPositions {
  private final int rows;
  private final int @Nullable [] starts;

  /**
   * Takes each row's first position and then the end of the last, or null if there are no twins.
   */
  public RowPositions(int rows, int @Nullable [] starts) {
    this.rows = rows;
    this.starts = starts;
  }

  public int rows() {
    return rows;
  }

  public int positions() {
    return start(rows);
  }

  public boolean hasTwins() {
    return starts != null;
  }

  /** The first position of a row, or the end of the last row's. */
  public int start(int row) {
    return starts == null ? row : starts[row];
  }

  public int rowAt(int position) {
    if (starts == null) {
      return position;
    }
    // Each twin before a position moves its row down by one.
    int least = Math.max(0, position - (positions() - rows));
    int found = Arrays.binarySearch(starts, least, Math.min(rows, position + 1), position);
    return found >= 0 ? found : ~found - 1;
  }
}

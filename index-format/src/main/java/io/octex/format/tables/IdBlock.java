package io.octex.format.tables;

import io.octex.lattice.data.Ids;

/**
 * The users' ids of a run of rows.
 *
 * @param starts where each row's ids start in {@code ids}, and last where the final row's end
 */
public record IdBlock(int firstRow, int[] starts, Ids ids) {
  public int rows() {
    return starts.length - 1;
  }
}

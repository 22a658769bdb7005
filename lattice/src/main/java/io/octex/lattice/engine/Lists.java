package io.octex.lattice.engine;

import java.util.Arrays;

/**
 * The lists of a run of one grid's cells, unpadded. A grid's lists move between an engine and
 * storage in such pieces, because all of them can be larger than a task's heap.
 *
 * @param fragments the cells that have a list, ascending
 * @param starts where each list starts in {@code rows}, and last where the final one ends
 * @param rows each cell's members, from its center outwards
 */
public record Lists(int grid, long[] fragments, int[] starts, int[] rows) {
  /** Takes the pieces of one grid's lists, in order. */
  public interface Sink<E extends Exception> {
    void accept(Lists piece) throws E;
  }

  /** Makes a piece from starts that are counted from the grid's first list. */
  public static Lists rebased(int grid, long[] fragments, int[] starts, int[] rows) {
    return new Lists(
        grid, fragments, Arrays.stream(starts).map(start -> start - starts[0]).toArray(), rows);
  }

  public int cells() {
    return fragments.length;
  }
}

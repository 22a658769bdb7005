package io.octex.lattice.cpu;

import io.octex.lattice.engine.Lists;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.Fragments;
import io.octex.lattice.model.Settings;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;

/** Builds one grid's lists by sorting the rows on (fragment, distance to center, row). */
final class CpuListSorter {
  private static final int DIGIT_BITS = 8;
  private static final int DIGITS = 1 << DIGIT_BITS;

  private long[] keys;
  private int[] rows;

  private CpuListSorter(int count) {
    keys = new long[count];
    rows = new int[count];
    Arrays.setAll(rows, row -> row);
  }

  static <E extends Exception> void build(
      CpuShard shard, int grid, int pieceCells, Lists.Sink<E> pieces) throws E {
    CpuListSorter sorter = new CpuListSorter(shard.rows());
    sorter.placeRows(shard, grid);
    sorter.sort();
    sorter.gatherLists(grid, shard.model().settings(), pieceCells, pieces);
  }

  private void placeRows(CpuShard shard, int grid) {
    Sketcher sketcher = shard.model().sketcher();
    Copies copies = shard.model().copies();
    RowTable sketches = shard.table(Table.SKETCHES);
    shard
        .workers()
        .forEach(
            rows.length,
            () -> {
              Fragments fragments = new Fragments(copies, grid / copies.spacings(), 1);
              byte[] coordinates = new byte[sketcher.coordinates()];
              return row -> {
                sketcher.unpack(sketches.chunk(row), sketches.offset(row), coordinates);
                fragments.project(coordinates);
                long key = fragments.sortKey(grid);
                keys[row] =
                    sketcher.keepsLengths()
                        ? Fragments.longestFirst(key, shard.table(Table.LENGTHS).getFloat(row))
                        : key;
              };
            });
  }

  /** A radix sort: it is stable, so equal sort keys stay in row order. */
  private void sort() {
    long[] nextKeys = new long[rows.length];
    int[] nextRows = new int[rows.length];
    for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
      int[] starts = new int[DIGITS + 1];
      for (long key : keys) {
        starts[digit(key, shift) + 1]++;
      }
      for (int digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
      }
      for (int i = 0; i < rows.length; i++) {
        int target = starts[digit(keys[i], shift)]++;
        nextKeys[target] = keys[i];
        nextRows[target] = rows[i];
      }
      long[] usedKeys = keys;
      int[] usedRows = rows;
      keys = nextKeys;
      rows = nextRows;
      nextKeys = usedKeys;
      nextRows = usedRows;
    }
  }

  /** Moves the lists to the front of the sorted arrays, and hands them over from there. */
  private <E extends Exception> void gatherLists(
      int grid, Settings settings, int pieceCells, Lists.Sink<E> pieces) throws E {
    int[] starts = new int[rows.length / settings.minCell() + 1];
    int cells = 0;
    for (int first = 0, end = 0; first < rows.length; first = end) {
      long fragment = Fragments.fragment(keys[first]);
      while (end < rows.length && Fragments.fragment(keys[end]) == fragment) {
        end++;
      }
      if (end - first >= settings.minCell()) {
        int length = Math.min(end - first, settings.listLength());
        System.arraycopy(rows, first, rows, starts[cells], length);
        keys[cells] = fragment;
        starts[cells + 1] = starts[cells] + length;
        cells++;
      }
    }
    for (int first = 0, end; first < cells; first = end) {
      end = first + Math.min(pieceCells, cells - first);
      pieces.accept(
          Lists.rebased(
              grid,
              Arrays.copyOfRange(keys, first, end),
              Arrays.copyOfRange(starts, first, end + 1),
              Arrays.copyOfRange(rows, starts[first], starts[end])));
    }
  }

  private static int digit(long key, int shift) {
    return (int) (key >>> shift) & (DIGITS - 1);
  }
}

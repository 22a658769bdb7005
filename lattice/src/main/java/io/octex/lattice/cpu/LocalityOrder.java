package io.octex.lattice.cpu;

import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.simd.Arithmetic;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * An order of a shard's rows in which near ones follow each other, found by halving them again and
 * again around two centers. It changes no result, but searches in this order read much that the
 * last ones left in the cache.
 */
final class LocalityOrder {
  private static final int LEAF_ROWS = 64;
  private static final int SAMPLE_ROWS = 32;
  private static final int REFINEMENTS = 2;

  private final Sketcher sketcher;
  private final RowTable sketches;
  private final Arithmetic.Scorer scorer;

  private LocalityOrder(CpuShard shard) {
    sketcher = shard.model().sketcher();
    sketches = shard.table(Table.SKETCHES);
    scorer = sketcher.scorer();
  }

  static int[] of(CpuShard shard) {
    int[] rows = IntStream.range(0, shard.rows()).toArray();
    new LocalityOrder(shard).order(rows, 0, rows.length);
    return rows;
  }

  private void order(int[] rows, int first, int end) {
    if (end - first <= LEAF_ROWS) {
      return;
    }
    int[] run = Arrays.copyOfRange(rows, first, end);
    // Rows are in the order of their hashes, and halving keeps it, so the first are a fair sample.
    int[] sample = Arrays.copyOf(run, SAMPLE_ROWS);
    int[][] halves = {{run[0]}, {run[1]}};
    for (int i = 0; i < REFINEMENTS; i++) {
      halves = halve(sample, halves);
    }
    halves = halve(run, halves);
    int middle = first + halves[0].length;
    System.arraycopy(halves[0], 0, rows, first, halves[0].length);
    System.arraycopy(halves[1], 0, rows, middle, halves[1].length);
    order(rows, first, middle);
    order(rows, middle, end);
  }

  /** Deals rows to the nearer of two groups' centers or, if that is lopsided, just in two. */
  private int[][] halve(int[] rows, int[][] groups) {
    int[] left = distances(center(groups[0]), rows);
    int[] right = distances(center(groups[1]), rows);
    int[][] halves = new int[2][rows.length];
    int[] sizes = new int[2];
    for (int i = 0; i < rows.length; i++) {
      int side = (right[i] - left[i]) >>> 31;
      halves[side][sizes[side]++] = rows[i];
    }
    return Math.min(sizes[0], sizes[1]) > rows.length / 32
        ? new int[][] {Arrays.copyOf(halves[0], sizes[0]), Arrays.copyOf(halves[1], sizes[1])}
        : new int[][] {
          Arrays.copyOf(rows, rows.length / 2),
          Arrays.copyOfRange(rows, rows.length / 2, rows.length)
        };
  }

  private byte[] center(int[] rows) {
    byte[] coordinates = new byte[sketcher.coordinates()];
    int[] sums = new int[coordinates.length];
    for (int row : rows) {
      sketcher.unpack(sketches.chunk(row), sketches.offset(row), coordinates);
      for (int i = 0; i < sums.length; i++) {
        sums[i] += Byte.toUnsignedInt(coordinates[i]);
      }
    }
    for (int i = 0; i < sums.length; i++) {
      coordinates[i] = (byte) (sums[i] / rows.length);
    }
    return coordinates;
  }

  private int[] distances(byte[] center, int[] rows) {
    scorer.load(center);
    return scorer.sketchDistances(sketches, rows);
  }
}

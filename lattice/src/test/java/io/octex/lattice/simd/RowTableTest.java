package io.octex.lattice.simd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A table that is just large enough for a second chunk, against a small one with the same last
 * rows.
 */
class RowTableTest {
  private static final int WIDTH = 96;
  private static final int ROWS = 40;
  private static final int FIRST = Integer.highestOneBit(RowTable.CHUNK_BYTES / WIDTH) - ROWS / 2;

  private final byte[] bytes = new byte[ROWS * WIDTH];
  private final RowTable large = new RowTable(FIRST + ROWS, WIDTH);
  private final RowTable small = new RowTable(ROWS, WIDTH);

  @BeforeEach
  void fill() {
    new Random(1).nextBytes(bytes);
    large.put(FIRST, ByteBuffer.wrap(bytes));
    small.put(0, ByteBuffer.wrap(bytes));
    assertThat(large.chunk(FIRST) == large.chunk(FIRST + ROWS - 1)).isFalse();
  }

  @Test
  void readsAndWritesRowsOnBothSidesOfTheBoundary() {
    for (int row = 0; row < ROWS; row++) {
      assertThat(large.getLong(FIRST + row)).isEqualTo(small.getLong(row));
      assertThat(large.getInt(FIRST + row, 23)).isEqualTo(small.getInt(row, 23));
      large.setInt(FIRST + row, 23, row);
      ByteBuffer.wrap(bytes)
          .order(ByteOrder.LITTLE_ENDIAN)
          .putInt((row + 1) * WIDTH - Integer.BYTES, row);
    }
    ByteBuffer read = ByteBuffer.allocate(bytes.length);
    large.get(FIRST, read);

    assertThat(read.array()).isEqualTo(bytes);
    assertThat(large.getLong(0)).isZero();
  }

  @Test
  void scoresSketchesOnBothSidesOfTheBoundary() {
    int[] rows = new Random(2).ints(100, 0, ROWS).toArray();
    int[] shifted = Arrays.stream(rows).map(row -> FIRST + row).toArray();
    large.touch(shifted, shifted.length);
    for (Arithmetic arithmetic : List.of(Arithmetic.FASTEST, new PlainArithmetic())) {
      Arithmetic.Scorer scorer = arithmetic.scorer(WIDTH, 8);
      scorer.load(Arrays.copyOf(bytes, WIDTH));

      assertThat(scorer.sketchDistances(large, shifted))
          .isEqualTo(scorer.sketchDistances(small, rows));
    }
  }
}

package io.octex.lattice.simd;

import java.util.Arrays;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The inner loops in the Vector API. It loads only from arrays, as every JDK since 17 can. No
 * vector crosses a call, because one that the JIT does not inline would box it. Only the preferred
 * species are used: a second one of an element type spoils the JDK's type profiles, and boxes the
 * vectors of other loops too.
 */
final class VectorArithmetic implements Arithmetic {
  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

  /** A panel is a copy of so many rows of a matrix, two vectors wide. It fits the first cache. */
  private static final int PANEL_ROWS = 128;

  private static final int PANEL_COLUMNS = 2 * FLOATS.length();

  private final Arithmetic plain = new PlainArithmetic();

  @Override
  public Scorer scorer(int width, int bits) {
    if (width % BYTES.length() != 0) {
      return plain.scorer(width, bits);
    }
    return new VectorScorer(width, bits);
  }

  @Override
  public Bounds bounds(int dimension, int valueBytes) {
    return dimension * valueBytes < BYTES.length()
        ? plain.bounds(dimension, valueBytes)
        : new VectorBounds(dimension, valueBytes);
  }

  /** Four vectors of sums stay in registers through all the rows. */
  @Override
  public void addProducts(float[] sums, float[] factors, float[][] matrix) {
    int lanes = FLOATS.length();
    if (sums.length % (4 * lanes) != 0) {
      addProductsSingly(sums, factors, matrix);
      return;
    }
    for (int j = 0; j < sums.length; j += 4 * lanes) {
      FloatVector a = FloatVector.fromArray(FLOATS, sums, j);
      FloatVector b = FloatVector.fromArray(FLOATS, sums, j + lanes);
      FloatVector c = FloatVector.fromArray(FLOATS, sums, j + 2 * lanes);
      FloatVector d = FloatVector.fromArray(FLOATS, sums, j + 3 * lanes);
      for (int i = 0; i < factors.length; i++) {
        FloatVector factor = FloatVector.broadcast(FLOATS, factors[i]);
        float[] row = matrix[i];
        a = factor.fma(FloatVector.fromArray(FLOATS, row, j), a);
        b = factor.fma(FloatVector.fromArray(FLOATS, row, j + lanes), b);
        c = factor.fma(FloatVector.fromArray(FLOATS, row, j + 2 * lanes), c);
        d = factor.fma(FloatVector.fromArray(FLOATS, row, j + 3 * lanes), d);
      }
      a.intoArray(sums, j);
      b.intoArray(sums, j + lanes);
      c.intoArray(sums, j + 2 * lanes);
      d.intoArray(sums, j + 3 * lanes);
    }
  }

  private void addProductsSingly(float[] sums, float[] factors, float[][] matrix) {
    if (sums.length % FLOATS.length() != 0) {
      plain.addProducts(sums, factors, matrix);
      return;
    }
    for (int j = 0; j < sums.length; j += FLOATS.length()) {
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, j);
      for (int i = 0; i < factors.length; i++) {
        sum =
            FloatVector.broadcast(FLOATS, factors[i])
                .fma(FloatVector.fromArray(FLOATS, matrix[i], j), sum);
      }
      sum.intoArray(sums, j);
    }
  }

  @Override
  public void addProducts(float[][] sums, float[][] factors, float[][] matrix) {
    int columns = sums.length == 0 ? 0 : sums[0].length;
    int spare = Math.floorMod(-columns, PANEL_COLUMNS);
    float[][] padded = new float[sums.length][];
    Arrays.setAll(
        padded, row -> spare == 0 ? sums[row] : Arrays.copyOf(sums[row], columns + spare));
    float[] panel = new float[PANEL_ROWS * PANEL_COLUMNS];
    for (int first = 0; first < matrix.length; first += PANEL_ROWS) {
      int count = Math.min(PANEL_ROWS, matrix.length - first);
      for (int j = 0; j < columns; j += PANEL_COLUMNS) {
        int width = Math.min(PANEL_COLUMNS, columns - j);
        for (int i = 0; i < count; i++) {
          System.arraycopy(matrix[first + i], j, panel, i * PANEL_COLUMNS, width);
        }
        for (int row = 0; row < sums.length; row += GROUP) {
          addPanel(padded, factors, row, panel, first, count, j);
        }
      }
    }
    for (int row = 0; spare > 0 && row < sums.length; row++) {
      System.arraycopy(padded[row], 0, sums[row], 0, columns);
    }
  }

  /**
   * Adds the panel that has {@code count} rows of the matrix from {@code first}, at column {@code
   * j}, to the group of sums at {@code row}. Eight vectors of sums stay in registers. A short group
   * repeats its last row, which then gets the same result several times.
   */
  private static void addPanel(
      float[][] sums, float[][] factors, int row, float[] panel, int first, int count, int j) {
    int lanes = FLOATS.length();
    int row1 = Math.min(row + 1, sums.length - 1);
    int row2 = Math.min(row + 2, sums.length - 1);
    int row3 = Math.min(row + 3, sums.length - 1);
    float[] factors0 = factors[row];
    float[] factors1 = factors[row1];
    float[] factors2 = factors[row2];
    float[] factors3 = factors[row3];
    FloatVector left0 = FloatVector.fromArray(FLOATS, sums[row], j);
    FloatVector right0 = FloatVector.fromArray(FLOATS, sums[row], j + lanes);
    FloatVector left1 = FloatVector.fromArray(FLOATS, sums[row1], j);
    FloatVector right1 = FloatVector.fromArray(FLOATS, sums[row1], j + lanes);
    FloatVector left2 = FloatVector.fromArray(FLOATS, sums[row2], j);
    FloatVector right2 = FloatVector.fromArray(FLOATS, sums[row2], j + lanes);
    FloatVector left3 = FloatVector.fromArray(FLOATS, sums[row3], j);
    FloatVector right3 = FloatVector.fromArray(FLOATS, sums[row3], j + lanes);
    for (int i = 0; i < count; i++) {
      FloatVector left = FloatVector.fromArray(FLOATS, panel, i * PANEL_COLUMNS);
      FloatVector right = FloatVector.fromArray(FLOATS, panel, i * PANEL_COLUMNS + lanes);
      FloatVector factor = FloatVector.broadcast(FLOATS, factors0[first + i]);
      left0 = factor.fma(left, left0);
      right0 = factor.fma(right, right0);
      factor = FloatVector.broadcast(FLOATS, factors1[first + i]);
      left1 = factor.fma(left, left1);
      right1 = factor.fma(right, right1);
      factor = FloatVector.broadcast(FLOATS, factors2[first + i]);
      left2 = factor.fma(left, left2);
      right2 = factor.fma(right, right2);
      factor = FloatVector.broadcast(FLOATS, factors3[first + i]);
      left3 = factor.fma(left, left3);
      right3 = factor.fma(right, right3);
    }
    left0.intoArray(sums[row], j);
    right0.intoArray(sums[row], j + lanes);
    left1.intoArray(sums[row1], j);
    right1.intoArray(sums[row1], j + lanes);
    left2.intoArray(sums[row2], j);
    right2.intoArray(sums[row2], j + lanes);
    left3.intoArray(sums[row3], j);
    right3.intoArray(sums[row3], j + lanes);
  }

  /** Eight vectors of sums stay in registers: two for each query. */
  @Override
  public void sumSquares(float[][] sums, float[][] values, float[][] matrix) {
    int lanes = FLOATS.length();
    if (sums[0].length % (2 * lanes) != 0) {
      plain.sumSquares(sums, values, matrix);
      return;
    }
    float[] values0 = values[0];
    float[] values1 = values[1];
    float[] values2 = values[2];
    float[] values3 = values[3];
    for (int j = 0; j < sums[0].length; j += 2 * lanes) {
      FloatVector zero = FloatVector.zero(FLOATS);
      FloatVector left0 = zero;
      FloatVector right0 = zero;
      FloatVector left1 = zero;
      FloatVector right1 = zero;
      FloatVector left2 = zero;
      FloatVector right2 = zero;
      FloatVector left3 = zero;
      FloatVector right3 = zero;
      for (int i = 0; i < values0.length; i++) {
        FloatVector left = FloatVector.fromArray(FLOATS, matrix[i], j);
        FloatVector right = FloatVector.fromArray(FLOATS, matrix[i], j + lanes);
        FloatVector value = FloatVector.broadcast(FLOATS, values0[i]);
        FloatVector difference = value.sub(left);
        left0 = difference.fma(difference, left0);
        difference = value.sub(right);
        right0 = difference.fma(difference, right0);
        value = FloatVector.broadcast(FLOATS, values1[i]);
        difference = value.sub(left);
        left1 = difference.fma(difference, left1);
        difference = value.sub(right);
        right1 = difference.fma(difference, right1);
        value = FloatVector.broadcast(FLOATS, values2[i]);
        difference = value.sub(left);
        left2 = difference.fma(difference, left2);
        difference = value.sub(right);
        right2 = difference.fma(difference, right2);
        value = FloatVector.broadcast(FLOATS, values3[i]);
        difference = value.sub(left);
        left3 = difference.fma(difference, left3);
        difference = value.sub(right);
        right3 = difference.fma(difference, right3);
      }
      left0.intoArray(sums[0], j);
      right0.intoArray(sums[0], j + lanes);
      left1.intoArray(sums[1], j);
      right1.intoArray(sums[1], j + lanes);
      left2.intoArray(sums[2], j);
      right2.intoArray(sums[2], j + lanes);
      left3.intoArray(sums[3], j);
      right3.intoArray(sums[3], j + lanes);
    }
  }

  @Override
  public void roundToBytes(float[] values, float[] rounded) {
    VectorValues.roundToBytes(values, rounded);
  }

  @Override
  public void roundToFloat16(float[] values, float[] rounded) {
    VectorValues.roundToFloat16(values, rounded);
  }

  @Override
  public float largestMagnitude(float[] values) {
    return VectorValues.largestMagnitude(values);
  }

  @Override
  public long fingerprint(float[] values, int offset, int dimension) {
    return VectorValues.fingerprint(values, offset, dimension);
  }

  @Override
  public String description() {
    return BYTES.vectorBitSize() + "-bit vectors";
  }
}

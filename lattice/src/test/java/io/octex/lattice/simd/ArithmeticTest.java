package io.octex.lattice.simd;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.Float16;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Settings;
import io.octex.lattice.testing.Vectors;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArithmeticTest {
  private final Arithmetic plain = new PlainArithmetic();
  private final Random random = new Random(1);

  @Test
  void theTestsRunWithTheVectorApi() {
    assertThat(Arithmetic.FASTEST.description()).endsWith("-bit vectors");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void scoresAsThePlainLoopsDo(int bits) {
    for (int width : Settings.SKETCH_WIDTHS) {
      // Row 0 stays zero, so a query of ones gives the largest squares there are. So does row 7.
      RowTable sketches = new RowTable(20, width);
      sketches.put(1, ByteBuffer.wrap(randomBytes(19 * width)));
      byte[] ones = new byte[width * 8 / bits];
      Arrays.fill(ones, (byte) -1);
      sketches.put(7, ByteBuffer.wrap(ones, 0, width));
      for (byte[] query : List.of(ones, randomBytes(ones.length))) {
        assertThat(score(Arithmetic.FASTEST.scorer(width, bits), query, sketches))
            .isEqualTo(score(plain.scorer(width, bits), query, sketches));
      }
      assertThat(score(plain.scorer(width, bits), ones, sketches)[0])
          .isEqualTo(ones.length * 255 * 255);
      assertThat(scoreFromRow(Arithmetic.FASTEST.scorer(width, bits), sketches))
          .isEqualTo(scoreFromRow(plain.scorer(width, bits), sketches))
          .containsOnlyOnce(0)
          .startsWith(ones.length * (bits == 4 ? 240 * 240 : 255 * 255));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 192, 256})
  void multipliesCoarseSketchesAsThePlainLoopsDo(int width) {
    byte[] ones = new byte[4 * width];
    Arrays.fill(ones, (byte) -1);
    RowTable sketches = new RowTable(20, width);
    sketches.put(1, ByteBuffer.wrap(randomBytes(19 * width)));
    sketches.put(0, ByteBuffer.wrap(ones, 0, width));
    for (byte[] query : List.of(ones, randomBytes(ones.length))) {
      assertThat(score(Arithmetic.FASTEST.scorer(width, 2), query, sketches))
          .isEqualTo(score(plain.scorer(width, 2), query, sketches));
    }
    assertThat(score(plain.scorer(width, 2), ones, sketches)[0]).isEqualTo(ones.length * 255 * 192);
  }

  @ParameterizedTest
  @ValueSource(floats = {-3, Float.NEGATIVE_INFINITY, Float.NaN})
  void findsTheLargestMagnitudeAtAnyPlace(float largest) {
    for (int at = 0; at < 67; at++) {
      float[] values = new float[67];
      Arrays.fill(values, 2);
      values[at] = largest;
      for (Arithmetic arithmetic : List.of(plain, Arithmetic.FASTEST)) {
        assertThat((Float) arithmetic.largestMagnitude(values))
            .isEqualByComparingTo(Math.abs(largest));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void aBoundIsJustBelowTheDistance(ElementType type) {
    for (int dimension : new int[] {64, 77, 384}) {
      float[] vector = Vectors.bytes(1, dimension, 1)[0];
      float[] query = Vectors.map(Vectors.bytes(1, dimension, 2), x -> x + 0.25)[0];
      byte[] stored = new byte[5 + dimension * type.bytes()];
      type.encode(vector, stored, 5);
      Arithmetic.Bounds bounds = Arithmetic.FASTEST.bounds(dimension, type.bytes());
      for (Metric metric : List.of(Metric.L2, Metric.IP)) {
        double distance = (metric == Metric.IP ? -1 : 1) * Vectors.distance(metric, query, vector);
        bounds.load(query, metric == Metric.IP);
        assertThat((double) bounds.least(stored, 5))
            .isStrictlyBetween(distance - 1e-3 * Math.abs(distance), distance);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 32, 64, 97, 256})
  void multipliesAsThePlainLoopsDo(int columns) {
    float[][] matrix = Matrices.gaussian(37, columns, random);
    float[] factors = Matrices.gaussian(1, 37, random)[0];
    float[] expected = matrix[0].clone();
    float[] actual = matrix[0].clone();
    plain.addProducts(expected, factors, matrix);
    Arithmetic.FASTEST.addProducts(actual, factors, matrix);
    assertThat(actual).isEqualTo(expected);
    float[][] values = Matrices.gaussian(Arithmetic.GROUP, 37, random);
    float[][] expectedSums = new float[Arithmetic.GROUP][columns];
    float[][] actualSums = Matrices.gaussian(Arithmetic.GROUP, columns, random);
    plain.sumSquares(expectedSums, values, matrix);
    Arithmetic.FASTEST.sumSquares(actualSums, values, matrix);
    assertThat(actualSums).isEqualTo(expectedSums);
  }

  @ParameterizedTest
  @CsvSource({"0, 5, 32", "1, 1, 1", "3, 127, 15", "4, 128, 32", "5, 129, 33", "14, 300, 100"})
  void multipliesManyRowsAsItDoesEachAlone(int rows, int depth, int columns) {
    float[][] matrix = awkward(depth, columns);
    float[][] factors = awkward(rows, depth);
    float[][] start = awkward(rows, columns);
    float[][] expected = copy(start);
    for (int row = 0; row < rows; row++) {
      plain.addProducts(expected[row], factors[row], matrix);
    }
    for (Arithmetic arithmetic : List.of(plain, Arithmetic.FASTEST)) {
      float[][] actual = copy(start);
      arithmetic.addProducts(actual, factors, matrix);
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Test
  void roundsAsThePlainLoopsDo() {
    // Every float16, every tie between two, and the floats next to those. Ties of bytes are among
    // them.
    FloatBuffer hard = FloatBuffer.allocate(6 * 0x10000 + 5);
    for (int half = 0; half < 0x10000; half++) {
      float value = Float16.toFloat((short) half);
      for (float each : new float[] {value, (value + Float16.toFloat((short) (half + 1))) / 2}) {
        hard.put(Math.nextDown(each)).put(each).put(Math.nextUp(each));
      }
    }
    float[] values =
        hard.put(new float[] {-0f, 2.5f, 1e-7f, 1e9f, -0.3f})
            .put(3, Float.POSITIVE_INFINITY)
            .put(4, -Float.MAX_VALUE)
            .array();
    float[] expected = new float[values.length];
    float[] actual = new float[values.length];
    plain.roundToFloat16(values, expected);
    Arithmetic.FASTEST.roundToFloat16(values, actual);
    assertThat(actual).isEqualTo(expected);
    plain.roundToBytes(values, expected);
    Arithmetic.FASTEST.roundToBytes(values, actual);
    assertThat(actual).isEqualTo(expected);
  }

  @Test
  void hashesAsThePlainLoopDoes() {
    float[] values = awkward(1, 200)[0];
    for (int dimension = 0; dimension < 150; dimension++) {
      int offset = random.nextInt(50);
      assertThat(Arithmetic.FASTEST.fingerprint(values, offset, dimension))
          .isEqualTo(plain.fingerprint(values, offset, dimension));
    }
  }

  /** Ordinary numbers among subnormal ones and zeros of both signs. */
  private float[][] awkward(int rows, int columns) {
    float[] scales = {1, 1, 1e3f, 0x1p-130f, 0};
    float[][] matrix = Matrices.gaussian(rows, columns, random);
    for (float[] row : matrix) {
      for (int j = 0; j < columns; j++) {
        row[j] *= scales[random.nextInt(scales.length)];
      }
    }
    return matrix;
  }

  private static float[][] copy(float[][] matrix) {
    return Arrays.stream(matrix).map(float[]::clone).toArray(float[][]::new);
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private static int[] score(Arithmetic.Scorer scorer, byte[] query, RowTable sketches) {
    scorer.load(query);
    return score(scorer, sketches);
  }

  private static int[] scoreFromRow(Arithmetic.Scorer scorer, RowTable sketches) {
    scorer.gather(sketches, new int[] {3, 7}, 2);
    scorer.loadGathered(1);
    return score(scorer, sketches);
  }

  private static int[] score(Arithmetic.Scorer scorer, RowTable sketches) {
    return scorer.sketchDistances(sketches, IntStream.range(0, 20).toArray());
  }
}

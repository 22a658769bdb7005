package io.octex.lattice.fit;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.VectorFormat;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.function.Predicate;

/** Chooses the smallest way to store full vectors that keeps their neighbors in order. */
final class FormatChoice {
  /** Vectors that take less than this stay exact, since halving them saves nothing of note. */
  private static final long SMALL_BYTES = 16 << 20;

  /** The largest stored magnitudes, as powers of two. Float32 leaves room for sums of squares. */
  private static final int FLOAT16_TOP = 15;

  private static final int FLOAT32_TOP = 54;

  /** Below this deviation, the squares of neighbors' differences would vanish in a float. */
  private static final double MIN_DEVIATION = 0x1p-50;

  private FormatChoice() {}

  static VectorFormat choose(
      Sample sample, Metric metric, boolean float32, Predicate<TightFamilies> inAllRows) {
    float[] zero = new float[sample.dimension()];
    boolean unsigned = sample.min() >= 0 && sample.max() <= 255;
    boolean movable = metric == Metric.L2 && sample.max() - sample.min() <= 255;
    if (!float32 && metric != Metric.COSINE && sample.whole() && (unsigned || movable)) {
      float[] origin = zero.clone();
      Arrays.fill(origin, unsigned ? 0 : sample.min());
      return new VectorFormat(metric, ElementType.UINT8, origin, 0);
    }
    Inliers inliers =
        Inliers.of(prepare(sample, new VectorFormat(metric, ElementType.FLOAT32, zero, 0)));
    double largest = metric == Metric.COSINE ? 2 : Math.max(-sample.min(), sample.max());
    // Unit vectors are rounded anyway, and lose less about their mean. Others stay as they came.
    VectorFormat exact =
        new VectorFormat(
            metric,
            ElementType.FLOAT32,
            metric == Metric.COSINE ? inliers.mean() : zero,
            exponent(inliers, largest, FLOAT32_TOP));
    InvalidInputException.check(
        inliers.deviation() * exact.scale() >= MIN_DEVIATION,
        "a value of "
            + (float) largest
            + " is too large to compare with typical ones of "
            + (float) inliers.deviation()
            + "; remove the rows that hold such values");
    if (float32 || sample.distinctVectors() * exact.vectorBytes() < SMALL_BYTES) {
      return exact;
    }
    double furthest = metric == Metric.L2 ? (double) sample.max() - sample.min() : largest;
    VectorFormat half =
        new VectorFormat(
            metric,
            ElementType.FLOAT16,
            metric == Metric.IP ? zero : inliers.mean(),
            exponent(inliers, furthest, FLOAT16_TOP));
    HalfPrecision precision = new HalfPrecision(prepare(sample, half), sample.distinctVectors());
    return precision.suffices(radius(sample, half, furthest))
            && (precision.isExact() || !hasTightFamily(sample, half, inAllRows))
        ? half
        : exact;
  }

  /** The sample comes first, since it costs far less. */
  private static boolean hasTightFamily(
      Sample sample, VectorFormat half, Predicate<TightFamilies> inAllRows) {
    Projection projection = new Projection(half.dimension(), half.metric());
    float[][] vectors = sample.vectors();
    FloatBuffer projections = FloatBuffer.allocate(vectors.length * Projection.WIDTH);
    Arrays.stream(vectors).forEach(vector -> projections.put(projection.of(vector, 1)));
    TightFamilies families = new TightFamilies(half);
    return families.anyInSample(projections.array(), sample.distinctVectors())
        || inAllRows.test(families);
  }

  /**
   * A bound on the stored length of every row, sampled or not, none of whose values pass {@code
   * largest}.
   */
  private static double radius(Sample sample, VectorFormat format, double largest) {
    double longest = format.metric() == Metric.COSINE ? 1 : sample.longest();
    double origin = Lengths.of(format.origin(), 0, format.dimension());
    return format.scale() * Math.min(longest + origin, largest * Math.sqrt(format.dimension()));
  }

  static float[][] prepare(Sample sample, VectorFormat format) {
    float[][] vectors = sample.vectors();
    float[][] prepared = new float[vectors.length][];
    Arrays.parallelSetAll(
        prepared,
        row -> {
          float[] vector = new float[format.dimension()];
          format.prepare(vectors[row], 0, vector);
          return vector;
        });
    return prepared;
  }

  /** Brings the inliers' deviation to about one, unless the largest value would pass 2^top. */
  private static int exponent(Inliers inliers, double largest, int top) {
    return Math.min(-Math.getExponent(inliers.deviation()), top - 1 - Math.getExponent(largest));
  }
}

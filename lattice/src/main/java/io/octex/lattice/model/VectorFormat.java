package io.octex.lattice.model;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.simd.Arithmetic;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The map from users' vectors to the index's own space, in which full vectors are stored and cosine
 * is Euclidean. A vector is normalized under cosine, moved by {@code -origin} and scaled by two to
 * the power {@code exponent}.
 */
public record VectorFormat(Metric metric, ElementType type, float[] origin, int exponent)
    implements Serializable {

  /** Up to here, squared distances in the index's space stay finite. */
  private static final double MAX_PREPARED = 0x1p56;

  public int dimension() {
    return origin.length;
  }

  public int vectorBytes() {
    return dimension() * type.bytes();
  }

  public double scale() {
    return powerOfTwo(exponent);
  }

  /** Maps the user's vector at {@code offset} to the index's space. */
  public void prepare(float[] values, int offset, float[] prepared) {
    double factor = metric == Metric.COSINE ? 1 / Lengths.of(values, offset, origin.length) : 1;
    double scale = scale();
    int i = 0;
    // On Intel's CPUs a conversion waits for the last one into its register, so these use four.
    for (; i + 4 <= origin.length; i += 4) {
      double first = values[offset + i] * factor - origin[i];
      double second = values[offset + i + 1] * factor - origin[i + 1];
      double third = values[offset + i + 2] * factor - origin[i + 2];
      double fourth = values[offset + i + 3] * factor - origin[i + 3];
      prepared[i] = (float) (first * scale);
      prepared[i + 1] = (float) (second * scale);
      prepared[i + 2] = (float) (third * scale);
      prepared[i + 3] = (float) (fourth * scale);
    }
    for (; i < origin.length; i++) {
      prepared[i] = (float) ((values[offset + i] * factor - origin[i]) * scale);
    }
  }

  /** Identifies a prepared vector by the values that would be stored for it. */
  public long fingerprint(float[] prepared) {
    return Arithmetic.FASTEST.fingerprint(type.round(prepared), 0, prepared.length);
  }

  /** Says why a user's vector cannot be searched for, if it cannot. */
  public Optional<String> queryFault(float[] query) {
    if (query.length != dimension()) {
      return Optional.of(
          "the vector has dimension " + query.length + ", but the index has " + dimension());
    }
    float largest = Arithmetic.FASTEST.largestMagnitude(query);
    if (isOrdinary(largest)) {
      return Optional.empty();
    }
    return largest == 0 || !Float.isFinite(largest)
        ? metric.fault(query, 0, query.length)
        : Optional.of(
            "a value of " + largest + " is too far outside the range of the index's vectors");
  }

  /** Whether every query is sound whose largest magnitude, or whose length, is this. */
  public boolean isOrdinary(double size) {
    return size > 0
        && Double.isFinite(size)
        && (metric == Metric.COSINE || size <= MAX_PREPARED / scale());
  }

  /** Refuses a vector that cannot be searched for, by its number among a call's queries. */
  public void checkQuery(float @Nullable [] query, int number) {
    Optional<String> fault = query == null ? Optional.of("the vector is null") : queryFault(query);
    if (fault.isPresent()) {
      throw new InvalidInputException("query " + number + ": " + fault.get());
    }
  }

  /** The user's distance for one in the index's space. */
  public double distance(float inIndex) {
    return inIndex * distanceFactor() + 0.0; // Adding zero turns -0 into 0.
  }

  /** What {@link #distance} multiplies by. */
  public double distanceFactor() {
    return powerOfTwo(-2 * exponent)
        * (metric == Metric.COSINE ? 0.5 : metric == Metric.IP ? -1 : 1);
  }

  /**
   * The greatest distance that rounding can put between a query and the stored vector that equals
   * it, or that it was read from. It is zero where vectors are stored as they came. Not for {@code
   * IP}.
   */
  public double twinDistance(float[] query) {
    if (metric == Metric.L2 && type != ElementType.FLOAT16) {
      return 0;
    }
    float[] prepared = new float[dimension()];
    prepare(query, 0, prepared);
    double length = Lengths.of(prepared, 0, dimension());
    double error = 0x1p-23 * (2 * length + scale() * Lengths.of(origin, 0, dimension()));
    if (type == ElementType.FLOAT16) {
      error += float16Error(length);
    }
    return distance((float) (error * error));
  }

  /**
   * Whether only rounding tells a user's vector from one that was read from the index. It allows
   * for float16 whatever the type, so that the answer does not depend on which one a build chose.
   */
  public boolean areTwins(float[] given, float[] read) {
    float[] prepared = new float[dimension()];
    float[] difference = new float[dimension()];
    prepare(given, 0, prepared);
    prepare(read, 0, difference);
    for (int i = 0; i < difference.length; i++) {
      difference[i] -= prepared[i];
    }
    double error = 2 * float16Error(Lengths.of(prepared, 0, dimension()));
    return Lengths.of(difference, 0, dimension()) <= error;
  }

  /** How far it can move a vector of this length: by 2^-11 of a value, or by 2^-25 near zero. */
  private double float16Error(double length) {
    return 0x1p-11 * length + 0x1p-25 * Math.sqrt(dimension());
  }

  private static double powerOfTwo(int exponent) {
    return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
  }
}

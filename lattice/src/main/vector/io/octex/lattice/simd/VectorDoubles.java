package io.octex.lattice.simd;

import static jdk.incubator.vector.VectorOperators.D2F;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The loops that widen floats to doubles, in the Vector API. Java 17 compiles a plain one so that
 * each conversion waits for the one before.
 */
final class VectorDoubles {
  /** No more lanes than the fewest sums. */
  private static final VectorSpecies<Double> DOUBLES =
      DoubleVector.SPECIES_PREFERRED.length() > DoubleVector.SPECIES_512.length()
          ? DoubleVector.SPECIES_512
          : DoubleVector.SPECIES_PREFERRED;

  private static final VectorSpecies<Float> FLOATS =
      VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2).withLanes(float.class);

  private VectorDoubles() {}

  static void addSquares(double[] sums, float[] values, int offset, int dimension) {
    int end = loopBound(dimension);
    for (int i = 0; i < end; i += DOUBLES.length()) {
      int at = i & (sums.length - 1);
      DoubleVector wide =
          (DoubleVector)
              FloatVector.fromArray(FLOATS, values, offset + i).convertShape(F2D, DOUBLES, 0);
      wide.mul(wide).add(DoubleVector.fromArray(DOUBLES, sums, at)).intoArray(sums, at);
    }
    PlainArithmetic.addSquaresFrom(end, sums, values, offset, dimension);
  }

  static void addWeighted(double[] sums, float[] values, int offset, double[] weights) {
    int end = loopBound(weights.length);
    for (int i = 0; i < end; i += DOUBLES.length()) {
      int at = i & (sums.length - 1);
      DoubleVector.fromArray(DOUBLES, weights, i)
          .mul(FloatVector.fromArray(FLOATS, values, offset + i).convertShape(F2D, DOUBLES, 0))
          .add(DoubleVector.fromArray(DOUBLES, sums, at))
          .intoArray(sums, at);
    }
    PlainArithmetic.addWeightedFrom(end, sums, values, offset, weights);
  }

  static void map(
      float[] values, int offset, double factor, float[] origin, double scale, float[] mapped) {
    int end = loopBound(origin.length);
    for (int i = 0; i < end; i += DOUBLES.length()) {
      DoubleVector wide =
          (DoubleVector)
              FloatVector.fromArray(FLOATS, values, offset + i).convertShape(F2D, DOUBLES, 0);
      DoubleVector result =
          wide.mul(factor)
              .sub(FloatVector.fromArray(FLOATS, origin, i).convertShape(F2D, DOUBLES, 0))
              .mul(scale);
      ((FloatVector) result.convertShape(D2F, FLOATS, 0)).intoArray(mapped, i);
    }
    for (int i = end; i < origin.length; i++) {
      mapped[i] = PlainArithmetic.map(values[offset + i], factor, origin[i], scale);
    }
  }

  /** Some narrow vectors have no instruction to convert with, and are then far slower than none. */
  private static int loopBound(int length) {
    return DOUBLES.length() < DoubleVector.SPECIES_256.length() ? 0 : DOUBLES.loopBound(length);
  }
}

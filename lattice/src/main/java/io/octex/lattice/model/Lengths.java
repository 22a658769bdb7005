package io.octex.lattice.model;

import io.octex.lattice.simd.Arithmetic;

/** A vector's length, summed in the order in which a warp sums it. */
public final class Lengths {
  private static final int LANES = 32;

  private Lengths() {}

  public static double of(float[] values, int offset, int dimension) {
    double[] sums = new double[LANES];
    Arithmetic.FASTEST.addSquares(sums, values, offset, dimension);
    for (int half = LANES / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; lane++) {
        sums[lane] += sums[lane + half];
      }
    }
    return Math.sqrt(sums[0]);
  }

  /** The factor that gives a vector unit length. It stays finite, so zero remains zero. */
  public static float inverse(float[] vector) {
    return (float) Math.min(Float.MAX_VALUE, 1 / of(vector, 0, vector.length));
  }
}

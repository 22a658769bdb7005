package io.octex.lattice.model;

/** A vector's length, summed in the order in which a warp sums it. */
public final class Lengths {
  private static final int LANES = 32;

  private Lengths() {}

  public static double of(float[] values, int offset, int dimension) {
    double[] sums = new double[LANES];
    int whole = dimension - dimension % LANES;
    // Four lanes at a time stay in registers, and their additions overlap.
    for (int lane = 0; lane < LANES; lane += 4) {
      double first = 0;
      double second = 0;
      double third = 0;
      double fourth = 0;
      for (int i = offset + lane; i < offset + whole; i += LANES) {
        first += square(values[i]);
        second += square(values[i + 1]);
        third += square(values[i + 2]);
        fourth += square(values[i + 3]);
      }
      sums[lane] = first;
      sums[lane + 1] = second;
      sums[lane + 2] = third;
      sums[lane + 3] = fourth;
    }
    for (int i = whole; i < dimension; i++) {
      sums[i - whole] += square(values[offset + i]);
    }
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

  private static double square(double value) {
    return value * value;
  }
}

package io.octex.lattice.cpu;

import io.octex.lattice.model.ElementType;

/** The exact distance between a query and one full vector. */
final class Distances {
  /**
   * A GPU sums an exact distance in this many lanes of a warp, which take turns at 16 bytes of the
   * stored vector. The CPU keeps a sum for each, because float sums agree only if their order does.
   */
  static final int LANES = 8;

  private static final int TURN_BYTES = 16;

  private Distances() {}

  static float exactDistance(float[] query, float[] vector, ElementType type, boolean product) {
    float[] sums = new float[LANES];
    int turn = turnLength(type);
    for (int first = 0, lane = 0; first < query.length; first += turn, lane = (lane + 1) % LANES) {
      float sum = sums[lane];
      for (int i = first; i < Math.min(query.length, first + turn); i++) {
        float difference = query[i] - vector[i];
        sum = product ? Math.fma(-query[i], vector[i], sum) : Math.fma(difference, difference, sum);
      }
      sums[lane] = sum;
    }
    return ((sums[0] + sums[4]) + (sums[2] + sums[6]))
        + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
  }

  /** How many values a lane takes in one turn. */
  static int turnLength(ElementType type) {
    return TURN_BYTES / type.bytes();
  }
}

package io.octex.lattice.calibrate;

import java.util.Arrays;

/**
 * Finds a row's near copies: those of its nearest rows that are nearer than a fresh query would
 * have any. It looks only at their squared Euclidean distances, from the least.
 */
final class Family {
  /** How many nearest rows are looked at. */
  static final int DEPTH = 1024;

  /** Among strangers, distances hardly ever rise by this factor from one row to the next. */
  private static final double GAP = 1.5;

  private Family() {}

  /** How many of the nearest rows are siblings. */
  static int size(double[] distances) {
    int beforeGap = 0;
    for (int rank = 1; rank < distances.length; rank++) {
      beforeGap = distances[rank] > GAP * distances[rank - 1] ? rank : beforeGap;
    }
    return Math.max(beforeGap, nearerThanStrangers(distances));
  }

  /**
   * Families such as overlapping chunks fade out with no gap. Among strangers, distance grows as a
   * power of rank, so the outer ranks tell how near the first stranger would be.
   */
  private static int nearerThanStrangers(double[] distances) {
    int inner = distances.length / 4;
    if (inner == 0) {
      return 0;
    }
    double power =
        StrictMath.log(distances[4 * inner - 1] / distances[inner - 1]) / StrictMath.log(4);
    double first = distances[inner - 1] * StrictMath.pow(inner, -power);
    return (int) Arrays.stream(distances).filter(distance -> distance < first).count();
  }
}

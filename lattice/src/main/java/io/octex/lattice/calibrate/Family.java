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

  /** How many of the nearest rows to hide, so that the rest look like strangers. */
  static int size(double[] distances) {
    int beforeGap = 0;
    for (int rank = 1; rank < distances.length; rank++) {
      beforeGap = distances[rank] > GAP * distances[rank - 1] ? rank : beforeGap;
    }
    int size = Math.max(beforeGap, nearerThanStrangers(distances));
    while (size < distances.length / 8 && growsFasterThanStrangers(distances, size)) {
      size++;
    }
    return size;
  }

  /**
   * The siblings of a large, loose family lie among the strangers, and no distance tells them
   * apart. But while many are left, distances grow faster after the k-th row than in the outer
   * ranks. Few rows then lie within a slack, so the search is easier than a fresh query's.
   */
  private static boolean growsFasterThanStrangers(double[] distances, int hidden) {
    int inner = distances.length / 4;
    return hidden + 10 * Calibration.K < inner
        && power(distances, hidden, hidden + Calibration.K, hidden + 10 * Calibration.K)
            > power(distances, hidden, inner, 4 * inner);
  }

  /** The power of rank by which distance grows between two ranks, if the first rows are hidden. */
  private static double power(double[] distances, int hidden, int from, int to) {
    return StrictMath.log(distances[to - 1] / distances[from - 1])
        / StrictMath.log((double) (to - hidden) / (from - hidden));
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
    double power = power(distances, 0, inner, 4 * inner);
    double first = distances[inner - 1] * StrictMath.pow(inner, -power);
    return (int) Arrays.stream(distances).filter(distance -> distance < first).count();
  }
}

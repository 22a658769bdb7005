package io.octex.runtime.search;

import io.octex.lattice.calibrate.Costs;

/**
 * What work costs on one kind of engine, in bytes of a walk. These are constants and not timings,
 * so that the same search always goes the same way.
 *
 * @param perByte of the vectors that a scan reads, for a query alone
 * @param perByteInBulk the same, where many queries of a call have one filter
 * @param quickBytes up to so many are scanned for a narrow filter in any case. All of a GPU scans
 *     for one query, but only one block walks, so they take less time than a wide walk does
 * @param perLandmarkByte see {@link Costs}
 * @param perSecond about how much the engine does in a second
 * @param evidence the queries that an effort is fitted to. More would gain less than they cost
 */
public record EngineCosts(
    double perByte,
    double perByteInBulk,
    double quickBytes,
    double perLandmarkByte,
    double perSecond,
    int evidence) {
  static final EngineCosts CPU = new EngineCosts(1 / 8.0, 1 / 30.0, 0, 1 / 4.0, 2e9, 1024);
  static final EngineCosts GPU =
      new EngineCosts(1 / 12.0, 1 / 70.0, 24 << 20, Costs.GPU_LANDMARK_WEIGHT, 2e12, 4096);
  static final EngineCosts GPU_WITH_HOST_VECTORS =
      new EngineCosts(8, 1 / 40.0, 0, Costs.GPU_LANDMARK_WEIGHT, 4e11, 4096);

  private static final double TESTED_ID = 2;

  /** A scan of all rows compares about so many with the query before it can rule out any. */
  private static final int FIRST_ROWS = 500;

  /** What a scan of all rows costs each query. */
  public double scan(double rows, int vectorBytes, boolean inBulk) {
    double weight = inBulk ? perByteInBulk : perByte;
    return vectorBytes * (weight * rows + perByte * Math.min(rows, FIRST_ROWS));
  }

  /** Whether a scan is to be preferred to a walk that reads so many bytes. */
  boolean isCheaper(QueryFilter filter, boolean inBulk, int vectorBytes, double walk) {
    if (filter.share() >= FilterPlanner.BROAD) {
      return scan(filter.passing(), vectorBytes, inBulk) <= walk;
    }
    double bytes = filter.passing() * vectorBytes;
    double scan = inBulk ? perByteInBulk * bytes : perByte * bytes + TESTED_ID * filter.tested();
    return scan <= walk || (bytes <= quickBytes && TESTED_ID * filter.tested() <= quickBytes / 8);
  }
}

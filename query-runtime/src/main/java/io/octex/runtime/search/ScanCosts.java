package io.octex.runtime.search;

/**
 * What a filtered scan costs on one kind of engine, in bytes of a walk.
 *
 * @param perByte of the vectors that pass, for a query alone
 * @param perByteInBulk the same, where many queries of a call have one filter
 * @param quickBytes up to so many are scanned in any case. All of a GPU scans for one query, but
 *     only one block walks, so they take less time than a wide walk does
 */
record ScanCosts(double perByte, double perByteInBulk, double quickBytes) {
  static final ScanCosts CPU = new ScanCosts(1 / 6.0, 1 / 6.0, 0);
  static final ScanCosts GPU = new ScanCosts(1 / 12.0, 1 / 70.0, 24 << 20);
  static final ScanCosts GPU_WITH_HOST_VECTORS = new ScanCosts(8, 1 / 40.0, 0);

  private static final double TESTED_ID = 2;

  /** Whether a scan is to be preferred to a walk that reads so many bytes. */
  boolean isCheaper(QueryFilter filter, boolean inBulk, int vectorBytes, double walk) {
    double bytes = filter.passing() * vectorBytes;
    double scan = inBulk ? perByteInBulk * bytes : perByte * bytes + TESTED_ID * filter.tested();
    return scan <= walk || (bytes <= quickBytes && TESTED_ID * filter.tested() <= quickBytes / 8);
  }
}

package io.octex.runtime.search;

import io.octex.lattice.calibrate.Costs;
import io.octex.lattice.engine.Footprint;

/**
 * What work costs on one kind of engine, in bytes of a walk. These are constants and not timings,
 * so that the same search always goes the same way.
 *
 * @param perSketch the bytes that a scan of sketches is charged for each row, beside its sketch
 * @param quickBytes up to so many are scanned for a narrow filter in any case. All of a GPU scans
 *     for one query, but only one block walks, so they take less time than a wide walk does
 * @param perLandmarkByte see {@link Costs}
 * @param perRerankedByte the same
 * @param perSecond about how much the engine does in a second
 * @param evidence the queries that an effort is fitted to. More would gain less than they cost
 */
public record EngineCosts(
    Scanning vectors,
    Scanning sketches,
    int perSketch,
    double quickBytes,
    double perLandmarkByte,
    double perRerankedByte,
    double perSecond,
    int evidence) {
  /**
   * What each byte that a scan reads costs a query.
   *
   * @param alone where the query has the engine to itself
   * @param unshared among many queries that read other rows
   * @param shared among many that read the same
   */
  public record Scanning(double alone, double unshared, double shared) {}

  /** A distance that is taken by itself costs about so many bytes, beside those of the sketch. */
  private static final int ROW_BYTES = 64;

  private static final Scanning GPU_SKETCHES = new Scanning(1 / 20.0, 1, 1 / 48.0);

  static final EngineCosts CPU =
      new EngineCosts(
          new Scanning(1 / 8.0, 1, 1 / 30.0),
          new Scanning(1 / 3.0, 1 / 3.0, 1 / 3.0),
          ROW_BYTES,
          0,
          1 / 4.0,
          1,
          2e9,
          1024);
  static final EngineCosts GPU =
      new EngineCosts(
          new Scanning(1 / 12.0, 1 / 2.0, 1 / 70.0),
          GPU_SKETCHES,
          0,
          24 << 20,
          Costs.GPU_LANDMARK_WEIGHT,
          1,
          2e12,
          4096);
  static final EngineCosts GPU_WITH_HOST_VECTORS =
      new EngineCosts(
          new Scanning(
              Costs.HOST_WEIGHT, Costs.HOST_WEIGHT, Costs.HOST_WEIGHT / Footprint.BATCH_QUERIES),
          GPU_SKETCHES,
          0,
          0,
          Costs.GPU_LANDMARK_WEIGHT,
          Costs.HOST_WEIGHT,
          2e12,
          4096);

  private static final double TESTED_ID = 2;

  /** A scan of all rows compares about so many with the query before it can rule out any. */
  private static final int FIRST_ROWS = 500;

  /** A scan of sketches takes about so many distances one by one, whatever its length. */
  private static final int SETTLED_SKETCHES = 1000;

  /** What a scan of all rows costs each query. */
  public double scan(double rows, int vectorBytes, boolean inBulk) {
    double weight = inBulk ? vectors.shared() : vectors.alone();
    return vectorBytes * (weight * rows + vectors.alone() * Math.min(rows, FIRST_ROWS));
  }

  double exactScan(QueryFilter filter, Sharing sharing, int vectorBytes) {
    if (filter.isBroad()) {
      return scan(filter.passing(), vectorBytes, sharing == Sharing.FILTER);
    }
    double bytes = filter.passing() * vectorBytes;
    double tests = TESTED_ID * filter.tested();
    return switch (sharing) {
      case NONE ->
          bytes <= quickBytes && tests <= quickBytes / 8 ? 0 : vectors.alone() * bytes + tests;
      case ROWS -> vectors.unshared() * bytes + tests;
      case FILTER -> vectors.shared() * bytes;
    };
  }

  /** Without its rerank. */
  double sketchScan(QueryFilter filter, Sharing sharing, int sketchBytes) {
    double tested = (double) filter.tested();
    // However their filters lie, a full batch reads each row about once.
    double unshared = Math.min(tested, (double) filter.ids() / Footprint.BATCH_QUERIES);
    double rows =
        switch (sharing) {
          case NONE -> sketches.alone() * tested;
          case ROWS -> sketches.unshared() * unshared + sketches.shared() * (tested - unshared);
          case FILTER -> sketches.shared() * tested;
        };
    return (sketchBytes + perSketch) * rows + (sketchBytes + ROW_BYTES) * SETTLED_SKETCHES;
  }
}

package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;

/**
 * What audits have measured of one kind of search.
 *
 * @param queries how many the recall is from; none if the search is exact anyway
 * @param raise the steps by which the effort in use costs more than the stored one
 */
public record AuditResult(Kind kind, double recall, long queries, int raise) {
  /** The raise of exact search. */
  public static final int EXACT = 12;

  private static final double STEP = 1.5;

  static AuditResult of(
      Kind kind, Calibration.Point point, RecallEstimate estimate, Calibration calibration) {
    if (estimate.queries() == 0) {
      return new AuditResult(kind, 1, 0, 0);
    }
    long steps =
        calibration
            .point(kind.target(), kind.k())
            .filter(stored -> stored.cost() > 0)
            .map(stored -> Math.round(Math.log(point.cost() / stored.cost()) / Math.log(STEP)))
            .orElse(0L);
    int raise = point.effort().exact() ? EXACT : (int) Math.max(0, Math.min(EXACT - 1, steps));
    return new AuditResult(kind, estimate.recall(), Math.round(estimate.queries()), raise);
  }
}

package io.octex.runtime.search;

import io.octex.lattice.calibrate.Calibration;
import io.octex.runtime.filter.IdMask;

/**
 * What a search is after. Queries with equal goals can share a batch.
 *
 * @param raise the steps by which its efforts lie above the calibration's
 */
public record Goal(int k, double recall, IdMask mask, Calibration calibration, int raise) {
  public Goal raisedTo(int steps) {
    return new Goal(k, recall, mask, calibration, steps);
  }

  public Goal exact() {
    return new Goal(k, 1, mask, calibration, 0);
  }

  /** The calibration's point for this k and recall. */
  public Calibration.Point point() {
    return calibration.point(recall, k);
  }
}

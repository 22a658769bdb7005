package io.octex.format.history;

import io.octex.format.json.CalibrationJson;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import java.io.IOException;
import java.util.Optional;

/**
 * The calibrations that replace the one in a build's manifest. The one whose name sorts last is in
 * effect. They need no lease, so writing one disturbs no running build, and they are pruned with
 * their build.
 */
public record Calibrations(BuildFiles files) {
  /**
   * The name of the calibration in effect, if any. It costs one listing, so it is cheap to poll.
   */
  public Optional<String> latest() throws IOException {
    return stored().latest();
  }

  public Calibration read(String name) throws IOException {
    return stored().read(name, CalibrationJson::read);
  }

  public void write(Calibration calibration) throws IOException {
    stored().write(CalibrationJson.write(calibration));
  }

  private NumberedFiles stored() {
    return new NumberedFiles(files, "calibrations");
  }
}

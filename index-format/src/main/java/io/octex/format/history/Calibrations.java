package io.octex.format.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.Manifest;
import io.octex.format.json.CalibrationJson;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import java.io.IOException;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The calibrations that replace the one in a build's manifest. The one whose name sorts last is in
 * effect. They need no lease, so writing one disturbs no running build, and they are pruned with
 * their build.
 */
public record Calibrations(BuildFiles files) {
  static final Pattern NAME = Pattern.compile("\\d{10}-[0-9a-f]{32}\\.json");

  /**
   * The name of the calibration in effect, if any. It costs one listing, so it is cheap to poll.
   */
  public Optional<String> latest() throws IOException {
    return files.storage().list(folder(), NAME).stream()
        .map(Storage.Entry::name)
        .max(Comparator.naturalOrder());
  }

  public Calibration read(String name) throws IOException {
    String path = folder() + "/" + name;
    return JsonFiles.parse(
        files.storage().describe(path),
        files.storage().readUnchecked(path),
        json -> {
          if (!json.required("build").asText().equals(files.build())) {
            throw new IllegalArgumentException("it was written for another build");
          }
          return CalibrationJson.read(json);
        });
  }

  public void write(Calibration calibration) throws IOException {
    long sequence =
        1 + latest().map(name -> Long.parseLong(name.substring(0, name.indexOf('-')))).orElse(0L);
    ObjectNode json = JsonFiles.object().put("format", Manifest.FORMAT).put("build", files.build());
    JsonFiles.write(
        files.storage(),
        String.format(Locale.ROOT, "%s/%010d-%s.json", folder(), sequence, Heartbeat.token()),
        json.setAll(CalibrationJson.write(calibration)));
  }

  private String folder() {
    return files.folder() + "/calibrations";
  }
}

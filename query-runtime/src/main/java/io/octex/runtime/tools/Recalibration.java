package io.octex.runtime.tools;

import io.octex.format.Manifest;
import io.octex.format.history.Calibrations;
import io.octex.format.history.Version;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.Model;
import io.octex.runtime.OpenOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Fits a stored build's efforts to real queries. It loads one shard at a time, on one engine. */
public final class Recalibration {
  private Recalibration() {}

  /**
   * Stores the calibration, for running servers to follow. The queries are valid, and in a random
   * order.
   */
  public static void run(Version version, Model model, List<float[]> queries, OpenOptions options)
      throws IOException {
    Manifest manifest = version.manifest();
    List<Calibration> shards = new ArrayList<>();
    try (OfflineEngines engines = new OfflineEngines(options)) {
      for (Manifest.ShardFiles stored : manifest.shards()) {
        try (Shard shard = engines.newShard(model, stored.rows())) {
          version.files().readShard(stored, shard);
          double share = (double) stored.rows() / manifest.distinctVectors();
          shards.add(
              new Calibrator(shard, share, Calibration.Source.QUERIES, manifest.targetRecall())
                  .run(queries));
        }
      }
    }
    new Calibrations(version.files()).write(Calibration.combine(shards));
  }
}

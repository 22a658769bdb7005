package io.octex.builder.stage;

import io.octex.builder.plan.Plan;
import io.octex.format.Manifest.ShardFiles;
import io.octex.format.resume.Receipt;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.engine.Shard;
import java.io.IOException;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;

/**
 * Tries rising efforts on each shard against exact search, to find the cheapest for each recall.
 */
final class CalibrateStage {
  private CalibrateStage() {}

  static Calibration run(
      ShardTasks tasks,
      BuildContext context,
      List<ShardFiles> shards,
      Calibration.Source source,
      List<float[]> queries,
      double target)
      throws IOException {
    Broadcast<float[][]> shared = context.share(queries.toArray(float[][]::new));
    double rows = shards.stream().mapToLong(ShardFiles::rows).sum();
    List<Receipt> receipts =
        tasks.run(
            context,
            "calibration",
            shards,
            (engine, stored) -> {
              Plan plan = context.plan();
              BuildFiles files = context.files();

              try (Shard shard = engine.newShard(plan.model(), stored.rows())) {
                files.readShard(stored, shard);
                return Receipt.of(
                    new Calibrator(shard, stored.rows() / rows, source, target)
                        .run(List.of(shared.value())));
              }
            });
    return Calibration.combine(receipts.stream().map(Receipt::calibration).toList());
  }
}

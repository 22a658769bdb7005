package io.octex.builder.stage;

import io.octex.builder.input.Input;
import io.octex.format.changes.BuildStart;
import io.octex.format.changes.Findings;
import io.octex.format.changes.InputCheck;
import io.octex.format.changes.Rows;
import io.octex.format.changes.Settling;
import io.octex.format.changes.Shape;
import io.octex.format.changes.Target;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Finds the upserts that the build settles. The input is compared with them in the scan that
 * digests it, so the findings are of the very rows that the build holds, and cost no scan of their
 * own.
 */
final class SettleStage {
  private final Settling settling;
  private final CollectionAccumulator<int[]> findings;
  private final Input watched;

  SettleStage(JavaSparkContext spark, BuildStart start, Input input, String label)
      throws IOException {
    Shape shape = new Shape(label, input.dimension(), input.valueColumns());
    settling = Settling.begin(start, new Target(shape, input.idType(), input.positional()));
    findings = spark.sc().collectionAccumulator();
    watched =
        settling.check().isEmpty()
            ? input
            : watch(input, spark.broadcast(settling.check()), findings);
  }

  /** The input, which has to be scanned before {@link #finish}. */
  Input input() {
    return watched;
  }

  Findings finish(BuildFiles files) throws IOException {
    return settling.finish(List.copyOf(findings.value()), files);
  }

  Optional<String> outdated() throws IOException {
    return settling.outdated();
  }

  /** A task that runs twice repeats its findings, which does no harm. */
  private static Input watch(
      Input input, Broadcast<InputCheck> check, CollectionAccumulator<int[]> findings) {
    return input.withEachBlock(
        rows -> {
          int[] found = check.value().compare(new Rows(rows.ids(), rows.values(), rows.columns()));
          if (found.length > 0) {
            findings.add(found);
          }
        });
  }
}

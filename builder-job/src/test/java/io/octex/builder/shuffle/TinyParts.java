package io.octex.builder.shuffle;

import io.octex.builder.Builds;
import io.octex.builder.Progress;
import io.octex.builder.input.Input;
import io.octex.format.Manifest;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/**
 * An input of any number of tiny parts. As in a real one, its files and its shards grow with it:
 * there is a file for each part, and a shard for each hundred.
 */
record TinyParts(Path folder, int parts) {
  static final int PART_ROWS = 50;

  private static final int DIMENSION = 4;

  /**
   * A row takes 112 bytes. The rest makes up for the error in the estimate of the distinct vectors.
   */
  private static final int PART_BYTES = PART_ROWS * 113;

  /** What one build's tasks wrote to shuffles. */
  record Shuffled(int parts, long records, long bytes) {}

  static TinyParts write(Path folder, int parts) throws IOException {
    Random random = new Random(1);
    Files.createDirectories(folder.resolve("input"));
    for (int file = 0; file < parts; file++) {
      List<String> lines = new ArrayList<>();
      for (int row = 0; row < PART_ROWS; row++) {
        lines.add(
            "{\"id\": %d, \"vector\": %s}"
                .formatted(
                    file * PART_ROWS + row, Arrays.toString(random.doubles(DIMENSION).toArray())));
      }
      Files.write(folder.resolve("input").resolve(file + ".jsonl"), lines);
    }
    Vectors.writeFbin(folder.resolve("queries.fbin"), Vectors.embeddings(4, DIMENSION, 2));
    return new TinyParts(folder, parts);
  }

  /** Builds a new index. */
  Shuffled build(SparkSession session, Progress progress) throws IOException, TimeoutException {
    LongAdder records = new LongAdder();
    LongAdder bytes = new LongAdder();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            records.add(task.taskMetrics().shuffleWriteMetrics().recordsWritten());
            bytes.add(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
          }
        };
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    spark.sc().addSparkListener(counter);
    try {
      Manifest built =
          Builds.withParts(
              Input.of(
                  spark,
                  Builds.input(folder.resolve("input").toString()),
                  spark.hadoopConfiguration()),
              Files.createTempDirectory(folder, "index"),
              PART_BYTES,
              Math.max(1, parts / 100),
              Builds.input(folder.resolve("queries.fbin").toString()),
              progress);
      spark.sc().listenerBus().waitUntilEmpty();
      return new Shuffled(
          built.shards().stream().mapToInt(shard -> shard.parts().size()).sum(),
          records.sum(),
          bytes.sum());
    } finally {
      spark.sc().removeSparkListener(counter);
    }
  }
}

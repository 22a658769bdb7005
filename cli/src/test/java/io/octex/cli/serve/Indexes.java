package io.octex.cli.serve;

import io.octex.builder.BuildOptions;
import io.octex.builder.IndexBuilder;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.gpu.EngineChoice;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** Tiny indexes, built once for all the server's tests. */
public final class Indexes {
  public static final float[][] ROWS = Vectors.embeddings(300, 8, 1);
  public static final Path MANUAL = Path.of("../docs/serving.md");

  static final String AWKWARD_LABEL = "é \"v2\"\\\r\nx-injected: 1";

  /** The first row has the lowest id, and ids that a double would confuse follow it. */
  static final BigInteger FIRST_SIGNED = BigInteger.valueOf(Long.MIN_VALUE);

  /** The last row has the highest id. */
  static final BigInteger FIRST_UNSIGNED =
      BigInteger.ONE.shiftLeft(64).subtract(BigInteger.valueOf(ROWS.length));

  private static final Path FOLDER = build();

  /** Two shards, with the label v1. An older version lacks the last ten rows. */
  public static final Path SIGNED = FOLDER.resolve("signed");

  /** The manual's example, with string ids. */
  public static final Path FRUIT = FOLDER.resolve("fruit");

  static final Path UNSIGNED = FOLDER.resolve("unsigned");

  /** Each id has a thousand bytes. */
  static final Path LONG_IDS = FOLDER.resolve("long-ids");

  private Indexes() {}

  private static Path build() {
    BuildOptions tiny =
        BuildOptions.DEFAULTS
            .withEngine(EngineChoice.CPU)
            .withTuning(new Tuning(64, 8, 1, List.of(8.0), null, 1, 8, null, List.of(0)));
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .getOrCreate()) {
      Path folder = Files.createTempDirectory(Path.of("target"), "indexes").toAbsolutePath();
      String signed = rows(FIRST_SIGNED, ROWS.length);
      String fruit = Files.readString(MANUAL).split("```jsonl\n", 2)[1].split("```", 2)[0];
      build(spark, tiny.withLabel("v1"), rows(FIRST_SIGNED, 290), folder.resolve("signed"));
      build(spark, tiny.withLabel("v1").withShards(2), signed, folder.resolve("signed"));
      build(spark, tiny.withLabel("fruit-v1"), fruit, folder.resolve("fruit"));
      String unsigned = rows(FIRST_UNSIGNED, ROWS.length);
      build(spark, tiny.withLabel(AWKWARD_LABEL), unsigned, folder.resolve("unsigned"));
      String longIds =
          rows(BigInteger.valueOf(1000), ROWS.length)
              .replaceAll("\"id\": (\\d+)", "\"id\": \"$1" + "x".repeat(996) + "\"");
      build(spark, tiny, longIds, folder.resolve("long-ids"));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void build(SparkSession spark, BuildOptions options, String rows, Path index)
      throws IOException {
    Path input = Files.writeString(Files.createTempFile(index.getParent(), "rows", ".jsonl"), rows);
    new IndexBuilder(spark, options)
        .build(
            VectorFiles.open(input.toString(), Columns.AUTOMATIC, new Configuration()),
            index.toString());
  }

  private static String rows(BigInteger firstId, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            row ->
                "{\"id\": %d, \"vector\": %s}\n"
                    .formatted(firstId.add(BigInteger.valueOf(row)), Arrays.toString(ROWS[row])))
        .collect(Collectors.joining());
  }
}

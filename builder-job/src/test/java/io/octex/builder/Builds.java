package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.builder.input.Input;
import io.octex.builder.plan.BuildRequest;
import io.octex.builder.plan.Sizing;
import io.octex.builder.spark.StageRunner;
import io.octex.builder.sql.OctexExtensions;
import io.octex.builder.stage.BuildPipeline;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.settle.BuildStart;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs the real job on a local Spark. */
public final class Builds {
  public static final BuildOptions ON_CPU = BuildOptions.DEFAULTS.withEngine(EngineChoice.CPU);

  /** The quick work that still runs every stage. */
  public static final BuildOptions TINY =
      ON_CPU.withShape(new IndexShape(64, 8, 1, List.of(8.0), null, 1, 8, null, List.of(0)));

  private Builds() {}

  /** The session that tests share, and leave open. */
  public static SparkSession shared() {
    return start("local[2]", Map.of());
  }

  /** A session for the caller to close. */
  static SparkSession spark(int cores) {
    return replacing("local[" + cores + "]", Map.of());
  }

  public static SparkSession replacing(String master, Map<String, Object> settings) {
    SparkSession.getDefaultSession()
        .toList()
        .foreach(
            running -> {
              running.stop();
              return null;
            });
    return start(master, settings);
  }

  public static BuildReport tiny(String input, Object index, BuildOptions options)
      throws IOException {
    return new IndexBuilder(shared(), options).buildFromFiles(input, index.toString());
  }

  /**
   * A build with parts of any size, which the API does not offer. Calibrating on a few queries
   * keeps it quick.
   */
  public static Manifest withParts(
      Input input, Object index, long partBytes, int shards, VectorInput queries, Progress progress)
      throws IOException {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(input.blocks().context());
    Tuning quick = new Tuning(64, 8, 2, null, null, null, 16, null, List.of(0, 2));
    Sizing sizing =
        new Sizing(Metric.L2, shards, Sizing.DEFAULTS.gpuMemory(), quick, false, 0, partBytes);
    BuildRequest request =
        new BuildRequest(
            sizing,
            EngineChoice.CPU,
            0.9,
            queries == null ? null : Input.of(spark, queries, spark.hadoopConfiguration()),
            "",
            true);
    StageRunner stages = new StageRunner(spark, progress::running, progress::finished);
    return new BuildPipeline(spark, request, stages)
        .run(
            () -> input,
            BuildStart.now(new Storage(index.toString(), spark.hadoopConfiguration()), null))
        .version()
        .manifest();
  }

  public static Storage storage(Path index) throws IOException {
    return new Storage(index.toString(), new Configuration());
  }

  public static Manifest manifest(Path index, BuildReport report) throws IOException {
    return Version.named(storage(index), report.build()).calibrated();
  }

  /** The live version, once all its files have been found sound. */
  public static Version soundLive(Path index) throws IOException {
    Version live = Version.live(storage(index));
    assertThat(live.faults()).isEmpty();
    return live;
  }

  /** Every id of the live version, by exact search from one query. */
  static List<String> ids(Path index, float[] query) throws IOException {
    try (OctexIndex open = open(index)) {
      Hits hits =
          open.search(new float[][] {query}, SearchOptions.k(Limits.MAX_K).withRecall(1)).hits();
      return IntStream.range(0, hits.count(0)).mapToObj(rank -> hits.idText(0, rank)).toList();
    }
  }

  /** With Kryo, which many clusters choose and which is the harder serializer to please. */
  private static SparkSession start(String master, Map<String, Object> settings) {
    return SparkSession.builder()
        .master(master)
        .config("spark.hadoop.fs.faulty.impl", FaultyFileSystem.class.getName())
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.extensions", OctexExtensions.class.getName())
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config(settings)
        .getOrCreate();
  }

  public static VectorInput input(String location) throws IOException {
    return VectorFiles.open(location, Columns.AUTOMATIC, new Configuration());
  }

  static BuildReport build(SparkSession spark, String input, Path index, BuildOptions options)
      throws IOException {
    return new IndexBuilder(spark, options).buildFromFiles(input, index.toString());
  }

  public static OctexIndex open(Path index) throws IOException {
    return OctexIndex.open(index.toString());
  }
}

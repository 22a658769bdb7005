package io.octex.builder;

import io.octex.builder.input.DatasetInput;
import io.octex.builder.input.Input;
import io.octex.builder.plan.BuildRequest;
import io.octex.builder.plan.LiveTypes;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.spark.StageRunner;
import io.octex.builder.spark.StageRunner.Stage;
import io.octex.builder.stage.BuildPipeline;
import io.octex.builder.stage.Verdict;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.format.Manifest;
import io.octex.format.settle.BuildStart;
import io.octex.format.settle.SettleResult;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Builds an index with Spark and publishes it. Bad input throws {@link
 * io.octex.lattice.data.InvalidInputException}; a build that is held back returns normally, so look
 * at the report's outcome. After a failure, the same call resumes.
 *
 * <pre>{@code
 * BuildOptions options = BuildOptions.DEFAULTS.withMetric(Metric.COSINE).withLabel("minilm-v2");
 * BuildReport report = new IndexBuilder(spark, options).build(embeddings, "s3a://bucket/index");
 * }</pre>
 */
public final class IndexBuilder {
  private final SparkSession session;
  private final JavaSparkContext spark;
  private final BuildOptions options;
  private final Progress progress;

  public IndexBuilder(SparkSession session, BuildOptions options) {
    this(session, options, Progress.NONE);
  }

  public IndexBuilder(SparkSession session, BuildOptions options, Progress progress) {
    this.session = session;
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.options = options;
    this.progress = progress;
  }

  /** Builds from rows with ids. They are computed twice, and must come out the same both times. */
  public BuildReport build(Dataset<Row> rows, String index) throws IOException {
    return run(
        start(index),
        options.request(spark, hadoop()),
        () -> DatasetInput.of(rows, "the Dataset", options.columns()));
  }

  /** Builds from a table of the session's catalogs. */
  public BuildReport buildFromTable(String table, String index) throws IOException {
    return run(
        start(index),
        options.request(spark, hadoop()),
        () -> DatasetInput.ofTable(session, table, options.columns()));
  }

  /** Builds from a file, a folder or a glob, in any format that {@code octex build} reads. */
  public BuildReport buildFromFiles(String input, String index) throws IOException {
    Configuration hadoop = hadoop();
    VectorFiles.refuseIndexInside(input, index, hadoop);
    BuildStart start = start(index);
    BuildRequest request = options.forFiles(input, hadoop).request(spark, hadoop);
    VectorInput files =
        VectorFiles.open(input, LiveTypes.follow(options.columns(), start.storage()), hadoop);
    return run(start, request, () -> Input.of(spark, files, hadoop));
  }

  /**
   * Notes the start before the input's files are listed, because only the upserts made by then can
   * be in them.
   */
  private BuildStart start(String index) throws IOException {
    return BuildStart.now(new Storage(index, hadoop()), options.inputAsOf());
  }

  private Configuration hadoop() {
    return SparkInternals.hadoopConfiguration(session);
  }

  private BuildReport run(BuildStart start, BuildRequest request, Stage<Input> input)
      throws IOException {
    StageRunner stages = new StageRunner(spark, progress::running, progress::finished);
    BuildPipeline.Result result = new BuildPipeline(spark, request, stages).run(input, start);
    Manifest manifest = result.version().manifest();
    BuildFiles files = result.version().files();
    return new BuildReport(
        outcome(result.verdict()),
        result.verdict().reasons(),
        manifest.build(),
        manifest.rows(),
        manifest.skippedRows(),
        manifest.skippedRows() == 0 ? null : files.storage().describe(files.skippedPath()),
        result.hiddenRows(),
        upserts(result),
        result.columns().id(),
        result.columns().vector(),
        stages.times());
  }

  private BuildReport.Upserts upserts(BuildPipeline.Result result) {
    SettleResult found = result.upserts();
    return new BuildReport.Upserts(
        found.settled(),
        found.overwritten(),
        found.remaining(),
        result.leftBehind().ids().size(),
        result.verdict().settled(),
        Stream.concat(result.leftBehind().causes().stream(), found.losses().stream()).toList());
  }

  private static BuildReport.Outcome outcome(Verdict verdict) {
    return BuildReport.Outcome.valueOf(verdict.kind().name());
  }
}

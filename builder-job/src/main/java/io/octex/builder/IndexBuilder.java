package io.octex.builder;

import io.octex.builder.EncodeStage.Encoded;
import io.octex.builder.FitStage.Fitted;
import io.octex.builder.PublishStage.Verdict;
import io.octex.builder.Stages.Stage;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.Manifest.ShardFiles;
import io.octex.format.StoredFile;
import io.octex.format.history.Lease;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.model.Model;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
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

  /** Builds from files. */
  public BuildReport build(VectorInput files, String index) throws IOException {
    return run(() -> Input.of(spark, files), index);
  }

  /** Builds from rows whose id and vector columns are obvious. */
  public BuildReport build(Dataset<Row> rows, String index) throws IOException {
    return build(rows, Columns.AUTOMATIC, index);
  }

  /** Builds from rows with ids. They are computed twice, and must come out the same both times. */
  public BuildReport build(Dataset<Row> rows, Columns columns, String index) throws IOException {
    return run(() -> DatasetInput.of(rows, "the Dataset", columns), index);
  }

  /** Builds from a table of the session's catalogs. */
  public BuildReport buildFromTable(String table, Columns columns, String index)
      throws IOException {
    return run(() -> DatasetInput.ofTable(session, table, columns), index);
  }

  private BuildReport run(Stage<Input> input, String index) throws IOException {
    Storage storage = new Storage(index, spark.hadoopConfiguration());
    Stages stages = new Stages(spark, progress);
    try (Lease lease = Lease.take(storage)) {
      ShardTasks tasks = stages.run("start", () -> new ShardTasks(spark, options.engine()));
      Fitted fitted = stages.run("fit", () -> FitStage.run(spark, input.run(), options));
      Workspace workspace = new Workspace(spark, storage, fitted.plan());
      lease.claim(workspace.files());
      Optional<Version> finished =
          stages
              .run("lookup", workspace::finishedBuild)
              .filter(version -> version.manifest().skippedRows() <= options.maxBadRows());
      Version version =
          finished.isPresent() ? finished.get() : construct(stages, tasks, workspace, fitted);
      long hiddenRows = DeletesStage.run(stages, workspace, version);
      Verdict verdict =
          stages.run(
              "publish",
              () -> PublishStage.run(lease, version, options.publish(), tasks.engineName()));
      return report(verdict, version, fitted.input().columns(), hiddenRows, stages);
    }
  }

  private Version construct(Stages stages, ShardTasks tasks, Workspace workspace, Fitted fitted)
      throws IOException {
    tasks.checkRoom(fitted.plan().capacity());
    List<Encoded> parts =
        stages.run("encode", () -> EncodeStage.run(fitted, workspace, options.maxBadRows()));
    List<StoredFile> lists = stages.run("lists", () -> ListsStage.run(tasks, workspace, parts));
    List<ShardFiles> shards =
        stages.run("neighbors", () -> NeighborsStage.run(tasks, workspace, parts, lists));
    Calibration calibration =
        stages.run(
            "calibrate",
            () ->
                CalibrateStage.run(
                    tasks,
                    workspace,
                    shards,
                    options.queries() == null
                        ? Calibration.Source.ROWS
                        : Calibration.Source.QUERIES,
                    fitted.queries(),
                    options.targetRecall()));
    long rows = parts.stream().mapToLong(Encoded::ids).sum();
    return describe(workspace.files(), fitted, rows, calibration.forIds(rows), shards);
  }

  private Version describe(
      BuildFiles files, Fitted fitted, long rows, Calibration calibration, List<ShardFiles> shards)
      throws IOException {
    Plan plan = fitted.plan();
    Model model = plan.model();
    return Version.write(
        files.storage(),
        new Manifest(
            Manifest.FORMAT,
            plan.build(),
            options.label(),
            rows,
            fitted.rows() - rows,
            model.dimension(),
            options.metric(),
            plan.idType(),
            plan.positionalIds(),
            HexFormat.of().toHexDigits(plan.digest()),
            model.format().type(),
            model.settings(),
            options.targetRecall(),
            calibration,
            files.writeModel(model),
            shards));
  }

  private static BuildReport report(
      Verdict verdict, Version version, Columns columns, long hiddenRows, Stages stages)
      throws IOException {
    BuildFiles files = version.files();
    return new BuildReport(
        verdict.outcome(),
        verdict.reasons(),
        version.calibrated(),
        columns,
        hiddenRows,
        verdict.live(),
        version.manifest().skippedRows() == 0
            ? null
            : files.storage().describe(files.skippedPath()),
        stages.times());
  }
}

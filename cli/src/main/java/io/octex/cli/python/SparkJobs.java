package io.octex.cli.python;

import io.octex.builder.BuildOptions;
import io.octex.builder.BuildReport;
import io.octex.builder.DatasetUpdater;
import io.octex.builder.IndexBuilder;
import io.octex.builder.IndexJoiner;
import io.octex.builder.Progress;
import io.octex.builder.spark.Sessions;
import io.octex.builder.spark.SparkInternals;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.UpsertReport;
import io.octex.s3.S3Defaults;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** What Python runs in Spark's JVM. Rows come as a location or as a {@code Dataset}. */
public final class SparkJobs {
  private final @Nullable SparkSession session;

  /** Without a session, a build starts a local one. */
  public SparkJobs(@Nullable SparkSession session) {
    this.session = session;
    S3Defaults.install();
  }

  /** Its result is the report as JSON. */
  public Job build(Object rows, @Nullable Object queries, String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start(
        "build",
        Job.NEW_THREAD,
        progress -> {
          if (session != null) {
            return build(session, rows, queries, given, progress);
          }
          EngineChoice engine = given.choice("engine", EngineChoice.class).orElseThrow();
          try (SparkSession local = Sessions.start("OctEx build", engine, false)) {
            given
                .values("hadoop")
                .forEach(
                    (name, value) ->
                        local
                            .sparkContext()
                            .hadoopConfiguration()
                            .set(name, String.valueOf(value)));
            return build(local, rows, queries, given, progress);
          }
        });
  }

  /** Its result is the {@code Dataset} of hits. */
  public Job join(Dataset<Row> queries, String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start(
        "join",
        Job.NEW_THREAD,
        progress ->
            new IndexJoiner(queries.sparkSession(), SparkOptions.forJoin(given), progress)
                .join(queries, given.index()));
  }

  /** Its result is the report as JSON. */
  public Job upsert(Dataset<Row> rows, String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start(
        "upsert",
        Job.NEW_THREAD,
        progress -> {
          DatasetUpdater updater =
              new DatasetUpdater(rows.sparkSession(), given.index(), SparkOptions.forUpsert(given));
          Optional<Long> batch = given.longInteger("batch");
          UpsertReport report =
              batch.isEmpty() ? updater.upsert(rows) : updater.upsert(rows, batch.get());
          return Arguments.toJson(
              new FileChanges.Upserted(
                  report.rows(),
                  report.deletes(),
                  report.repeated(),
                  report.pending(),
                  report.limit(),
                  report.mergeFailure(),
                  report.ignoredColumns()));
        });
  }

  private static String build(
      SparkSession spark, Object rows, @Nullable Object queries, Arguments given, Progress progress)
      throws IOException {
    Storage storage = new Storage(given.index(), SparkInternals.hadoopConfiguration(spark));
    List<String> unreachable =
        spark.sparkContext().isLocal() ? List.of() : given.texts("temporary").orElseThrow();
    SharedCopies copies = new SharedCopies(storage, unreachable);
    try (copies) {
      BuildOptions options =
          SparkOptions.forBuild(given, queries == null ? null : copies.shared(queries));
      IndexBuilder builder = new IndexBuilder(spark, options, progress);
      return toJson(
          rows instanceof Dataset<?> dataset
              ? builder.build(dataset.toDF(), given.index())
              : builder.buildFromFiles((String) copies.shared(rows), given.index()));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(copies.aboutOriginals(String.valueOf(e.getMessage())), e);
    }
  }

  private static String toJson(BuildReport report) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("outcome", report.outcome().name().toLowerCase(Locale.ROOT));
    fields.put("reasons", report.reasons().stream().map(Failure::inPythonTerms).toList());
    fields.put("build", report.build());
    fields.put("rows", report.rows());
    fields.put("skipped_rows", report.skippedRows());
    fields.put("skipped_list", report.skippedList());
    fields.put("hidden_rows", report.hiddenRows());
    fields.put("id_column", report.idColumn());
    fields.put("vector_column", report.vectorColumn());
    fields.put("settled_upserts", report.upserts().settled());
    fields.put("overwritten_upserts", report.upserts().overwritten());
    fields.put("remaining_upserts", report.upserts().remaining());
    fields.put("left_behind_upserts", report.upserts().leftBehind());
    fields.put("lost_upserts", report.upserts().losses());
    return Arguments.toJson(fields);
  }
}

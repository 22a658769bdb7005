package io.octex.builder.join;

import io.octex.builder.input.DatasetInput;
import io.octex.builder.input.DatasetScan;
import io.octex.builder.input.Input;
import io.octex.builder.spark.EngineTasks;
import io.octex.builder.spark.Serialized;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.spark.StageRunner;
import io.octex.builder.spark.StageRunner.Stage;
import io.octex.builder.spark.TaskEngine;
import io.octex.files.hits.HitsLayout;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Audit;
import io.octex.runtime.PinnedChanges;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.table.TableSearch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Plans one join on the build that is live when it is made, and returns its hits or writes them.
 */
public final class JoinPipeline {
  /**
   * What a join has written.
   *
   * @param queriesWithMore those with more than k hits within the distance; null without a distance
   * @param audit of the group of shards with the lowest recall; null if there was no audit
   */
  public record Written(
      Manifest build,
      long queries,
      long hits,
      @Nullable Long queriesWithMore,
      String engine,
      int tasks,
      int shardGroups,
      @Nullable Audit audit) {}

  /** A join that is planned, but has not run. */
  private record Planned(
      Input queries, HitsLayout layout, JoinIndex index, String engine, int tasks) {}

  private final SparkSession session;
  private final JavaSparkContext spark;
  private final JoinRequest request;
  private final StageRunner stages;
  private final Storage storage;
  private final Manifest build;

  /** Checks the request against the index, which takes no Spark job. */
  public JoinPipeline(SparkSession session, JoinRequest request, String index, StageRunner stages)
      throws IOException {
    this.session = session;
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.request = request;
    this.stages = stages;
    storage = new Storage(index, spark.hadoopConfiguration());
    build = Version.live(storage).calibrated();
    request.terms().check(build);
    new Deletes(storage).requireAllApply(build);
  }

  public int dimension() {
    return build.dimension();
  }

  /** Checks the request against queries of this kind, and returns the layout of their hits. */
  public HitsLayout layout(IdType ids, boolean positional, List<Column> columns) {
    request.terms().checkQueries(build, positional, columns);
    return request.layout(build, ids);
  }

  /** Checks the request against a Dataset's columns before any of its rows is read. */
  public Input read(DatasetScan queries) {
    request.terms().checkQueries(build, false, queries.valueColumns());
    return DatasetInput.of(queries);
  }

  /**
   * The hits, which Spark computes anew for each action.
   *
   * @param carried the columns that the queries carry, which follow those of the hits
   */
  public Dataset<Row> hits(Stage<Input> input, List<StructField> carried) throws IOException {
    return stages.run(
        "start",
        () -> {
          Planned join = plan(input.run());
          HitsLayout layout = join.layout();
          StructType schema = HitRows.schema(layout);
          for (StructField field : carried) {
            schema = schema.add(field);
          }
          JavaRDD<QueryBatch> answers =
              answers(join, JoinAudit.prepare(spark, join.queries(), build, request));
          return SparkInternals.dataset(
              session, answers.flatMap(batch -> HitRows.of(batch, layout)), schema);
        });
  }

  @SuppressWarnings("try") // The load goes on by itself.
  public Written write(Stage<Input> input, String output) throws IOException {
    try (JoinOutput folder = new JoinOutput(output, spark.hadoopConfiguration())) {
      Planned join = stages.run("start", () -> plan(input.run()));
      try (Closeable unused = spark.isLocal() ? join.index().loadAhead() : () -> {}) {
        JoinAudit audit =
            stages.run("sample", () -> JoinAudit.prepare(spark, join.queries(), build, request));
        List<HitsFile> files = stages.run("join", () -> save(join, audit, folder));
        return new Written(
            build,
            files.stream().mapToLong(HitsFile::queries).sum(),
            files.stream().mapToLong(HitsFile::hits).sum(),
            request.flagsMore() ? files.stream().mapToLong(HitsFile::queriesWithMore).sum() : null,
            join.engine(),
            files.size(),
            join.index().shardGroups(),
            audit.result().orElse(null));
      }
    }
  }

  private Planned plan(Input queries) throws IOException, InterruptedException {
    SearchTerms.checkDimension(build, queries.dimension());
    HitsLayout layout = layout(queries.idType(), queries.positional(), queries.valueColumns());
    EngineTasks trial = new EngineTasks(spark, request.engine(), true);
    TaskEngine engine = trial.taskEngine();
    int shardGroups =
        request.shardGroups() == null
            ? JoinPlanner.shardGroups(
                build,
                request.terms().filteredColumns().size(),
                spark.getConf(),
                engine.scheduling(),
                trial.memory())
            : Math.min(request.shardGroups(), build.shards().size());
    // The list of executors includes the driver.
    int executors = spark.sc().statusTracker().getExecutorInfos().length - 1;
    int engines =
        spark.isLocal() ? 1 : JoinPlanner.engines(spark.getConf(), engine.scheduling(), executors);
    int perEngine = spark.isLocal() ? engine.threads() : engine.tasksPerGpu();
    int tasks =
        Objects.requireNonNullElse(
            request.tasks(), JoinPlanner.tasks(engines, perEngine, shardGroups));
    JoinIndex index =
        new JoinIndex(
            UUID.randomUUID(),
            storage.location(),
            spark.broadcast(
                new Serialized<>(
                    PinnedChanges.read(
                        storage.location(), build.build(), spark.hadoopConfiguration()))),
            spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())),
            tasks > engines ? engine : engine.unshared(),
            request.terms(),
            shardGroups);
    return new Planned(queries, layout, index, trial.engineName(), tasks);
  }

  private JavaRDD<QueryBatch> answers(Planned join, JoinAudit audit) {
    JoinTask task =
        new JoinTask(join.index(), request, audit, TableSearch.batchSize(build, request.terms()));
    return join.index()
        .engine()
        .schedule(join.queries().blocks().coalesce(join.tasks()).mapPartitions(task::run));
  }

  private List<HitsFile> save(Planned join, JoinAudit audit, JoinOutput folder) throws IOException {
    String staged = folder.staged();
    JoinIndex index = join.index();
    HitsLayout layout = join.layout();
    List<HitsFile> files =
        answers(join, audit)
            .mapPartitions(
                batches ->
                    List.of(
                            new Serialized<>(
                                HitsFile.write(
                                    batches,
                                    staged,
                                    index.join(),
                                    layout,
                                    index.hadoop().value().value())))
                        .iterator())
            .collect()
            .stream()
            .map(Serialized::get)
            .toList();
    folder.commit(files);
    return files;
  }
}

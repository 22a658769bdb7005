package io.octex.builder;

import io.octex.builder.Stages.Stage;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Finds the nearest rows of an index for every row of a table of queries, on Spark's executors. The
 * result has one row for each query: its own id as {@code query}, and its hits as the arrays {@code
 * ids} and {@code distances}. All hits come from the build that was live at the call.
 *
 * <pre>{@code
 * Dataset<Row> hits = new IndexJoiner(spark, JoinOptions.k(10)).join(users, "s3a://bucket/index");
 * }</pre>
 */
public final class IndexJoiner {
  private final SparkSession session;
  private final JavaSparkContext spark;
  private final JoinOptions options;
  private final Progress progress;

  /** A join that is planned, but has not run. */
  private record Planned(
      Manifest build,
      String engine,
      int shardGroups,
      IdType queryIds,
      JoinAudit audit,
      JavaRDD<JoinTask.Answered> answers) {}

  public IndexJoiner(SparkSession session, JoinOptions options) {
    this(session, options, Progress.NONE);
  }

  public IndexJoiner(SparkSession session, JoinOptions options, Progress progress) {
    this.session = session;
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.options = options;
    this.progress = progress;
  }

  /** Joins queries whose id and vector columns are obvious. */
  public Dataset<Row> join(Dataset<Row> queries, String index) throws IOException {
    return join(queries, Columns.AUTOMATIC, index);
  }

  /**
   * Joins queries with ids. This call computes them once, to sample them for the audit. Each action
   * on the result searches again, and a bad query fails the action with an {@link
   * InvalidInputException} as its cause.
   */
  public Dataset<Row> join(Dataset<Row> queries, Columns columns, String index) throws IOException {
    Stage<Input> input = () -> DatasetInput.of(queries, "the Dataset", columns);
    Planned join = new Stages(spark, progress).run("start", () -> plan(input, index));
    return rows(join, join.answers());
  }

  /** Joins files of queries into a new folder of Parquet files, which appears only when whole. */
  public JoinReport write(VectorInput queries, String index, String output) throws IOException {
    return run(() -> Input.of(spark, queries), index, output);
  }

  /** As {@link #write}, from a table of the session's catalogs. */
  public JoinReport writeFromTable(String table, Columns columns, String index, String output)
      throws IOException {
    return run(() -> DatasetInput.ofTable(session, table, columns), index, output);
  }

  private JoinReport run(Stage<Input> input, String index, String output) throws IOException {
    Stages stages = new Stages(spark, progress);
    try (JoinOutput folder = new JoinOutput(output, spark.hadoopConfiguration())) {
      Planned join = stages.run("start", () -> plan(input, index));
      long queries = stages.run("join", () -> save(join, folder));
      return new JoinReport(
          join.build(),
          queries,
          join.engine(),
          join.answers().getNumPartitions(),
          join.shardGroups(),
          join.audit().result().orElse(null),
          stages.times());
    }
  }

  private Planned plan(Stage<Input> input, String index) throws IOException, InterruptedException {
    Storage storage = new Storage(index, spark.hadoopConfiguration());
    Manifest build = liveBuild(storage);
    ShardTasks trial = new ShardTasks(spark, options.engine());
    Input queries = input.run();
    InvalidInputException.check(
        queries.dimension() == build.dimension(),
        "the queries have dimension "
            + queries.dimension()
            + ", but the index has "
            + build.dimension());

    TaskEngine engine = trial.taskEngine();
    int shardGroups =
        options.shardGroups() == null
            ? JoinPlanner.shardGroups(build, spark.getConf(), engine.placement(), trial.room())
            : Math.min(options.shardGroups(), build.shards().size());
    JoinAudit audit = JoinAudit.prepare(spark, queries, build, options);
    JoinTask task =
        new JoinTask(
            storage.location(),
            build.build(),
            spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())),
            engine,
            options,
            audit,
            shardGroups);
    return new Planned(
        build,
        trial.engineName(),
        shardGroups,
        queries.idType(),
        audit,
        engine.schedule(queries.blocks().coalesce(tasks(engine)).mapPartitions(task::run)));
  }

  private Manifest liveBuild(Storage storage) throws IOException {
    Manifest build = Version.live(storage).calibrated();
    InvalidInputException.check(
        options.label() == null || options.label().equals(build.label()),
        "the live version has the label '" + build.label() + "', not '" + options.label() + "'");
    new Deletes(storage).requireAllApply(build);
    return build;
  }

  private int tasks(TaskEngine engine) {
    if (options.tasks() != null) {
      return options.tasks();
    }
    int executors = spark.sc().statusTracker().getExecutorInfos().length - 1; // Less the driver.
    return spark.isLocal() ? 1 : JoinPlanner.tasks(spark.getConf(), engine.placement(), executors);
  }

  /** Returns the number of queries. Spark counts a task that writes once, however often it ran. */
  private long save(Planned join, JoinOutput folder) throws IOException {
    LongAccumulator queries = spark.sc().longAccumulator();
    JavaRDD<JoinTask.Answered> counted =
        join.answers()
            .map(
                answered -> {
                  queries.add(answered.queries().size());
                  return answered;
                });
    folder.write(rows(join, counted), queries::sum);
    return queries.sum();
  }

  private Dataset<Row> rows(Planned join, JavaRDD<JoinTask.Answered> answers) {
    return session.createDataFrame(
        answers.flatMap(HitRows::of), HitRows.schema(join.queryIds(), join.build().idType()));
  }
}

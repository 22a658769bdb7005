package io.octex.builder.join;

import io.octex.builder.input.Input;
import io.octex.builder.spark.EngineTasks;
import io.octex.builder.spark.StageRunner;
import io.octex.builder.spark.StageRunner.Stage;
import io.octex.builder.spark.TaskEngine;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.Audit;
import java.io.IOException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Plans one join on the build that is live now, and returns its hits or writes them. */
public final class JoinPipeline {
  /**
   * What a join has written.
   *
   * @param audit of the group of shards with the lowest recall; null if there was no audit
   */
  public record Written(
      Manifest build,
      long queries,
      String engine,
      int tasks,
      int shardGroups,
      @Nullable Audit audit) {}

  /** A join that is planned, but has not run. */
  private record Planned(
      Manifest build,
      String engine,
      int shardGroups,
      IdType queryIds,
      JoinAudit audit,
      JavaRDD<JoinTask.Answered> answers) {}

  private final SparkSession session;
  private final JavaSparkContext spark;
  private final JoinRequest request;
  private final StageRunner stages;

  public JoinPipeline(SparkSession session, JoinRequest request, StageRunner stages) {
    this.session = session;
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.request = request;
    this.stages = stages;
  }

  /** The hits, which Spark computes anew for each action. */
  public Dataset<Row> hits(Stage<Input> input, String index) throws IOException {
    Planned join = stages.run("start", () -> plan(input, index));
    return rows(join, join.answers());
  }

  public Written write(Stage<Input> input, String index, String output) throws IOException {

    try (JoinOutput folder = new JoinOutput(output, spark.hadoopConfiguration())) {
      Planned join = stages.run("start", () -> plan(input, index));
      long queries = stages.run("join", () -> save(join, folder));
      return new Written(
          join.build(),
          queries,
          join.engine(),
          join.answers().getNumPartitions(),
          join.shardGroups(),
          join.audit().result().orElse(null));
    }
  }

  private Planned plan(Stage<Input> input, String index) throws IOException, InterruptedException {
    Storage storage = new Storage(index, spark.hadoopConfiguration());
    Manifest build = liveBuild(storage);
    EngineTasks trial = new EngineTasks(spark, request.engine());
    Input queries = input.run();
    InvalidInputException.check(
        queries.dimension() == build.dimension(),
        "the queries have dimension "
            + queries.dimension()
            + ", but the index has "
            + build.dimension());

    TaskEngine engine = trial.taskEngine();
    int shardGroups =
        request.shardGroups() == null
            ? JoinPlanner.shardGroups(build, spark.getConf(), engine.scheduling(), trial.memory())
            : Math.min(request.shardGroups(), build.shards().size());
    JoinAudit audit = JoinAudit.prepare(spark, queries, build, request);
    JoinTask task =
        new JoinTask(
            storage.location(),
            build.build(),
            spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())),
            engine,
            request,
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
        request.label() == null || request.label().equals(build.label()),
        "the live version has the label '" + build.label() + "', not '" + request.label() + "'");
    new Deletes(storage).requireAllApply(build);
    return build;
  }

  private int tasks(TaskEngine engine) {
    if (request.tasks() != null) {
      return request.tasks();
    }
    int executors =
        spark.sc().statusTracker().getExecutorInfos().length - 1; // The list includes the driver.
    return spark.isLocal() ? 1 : JoinPlanner.tasks(spark.getConf(), engine.scheduling(), executors);
  }

  /**
   * Returns the number of queries. Spark adds a final stage's task to an accumulator only once,
   * however often it was retried.
   */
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

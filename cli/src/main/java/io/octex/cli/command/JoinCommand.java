package io.octex.cli.command;

import io.octex.builder.spark.Sessions;
import io.octex.builder.spark.SparkInternals;
import io.octex.builder.spark.StageRunner;
import io.octex.cli.option.AuditOption;
import io.octex.cli.option.ColumnOptions;
import io.octex.cli.option.HitOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.option.RecallOption;
import io.octex.cli.option.SparkEngineOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.StageDisplay;
import io.octex.cli.output.Summary;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.files.hits.HitsWriter;
import io.octex.join.JoinPipeline;
import io.octex.join.JoinRequest;
import io.octex.join.JoinTarget;
import io.octex.lattice.data.InvalidInputException;
import io.octex.s3.S3Defaults;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Spark appears only inside {@link #join}, so the other commands run without it. */
@Command(
    name = "join",
    description = "Finds the nearest rows to every row of a large table, with Spark.",
    footer = "%nExample:%n  octex join --index my-index --queries users.parquet --output hits")
public final class JoinCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin IndexOption index;

  @Option(
      names = "--queries",
      paramLabel = "PATH",
      description = "The queries: a file, a folder or a glob.")
  @Nullable String queries;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "A table of Spark's catalogs, in place of --queries. It needs an id column.")
  @Nullable String table;

  @Mixin ColumnOptions columns;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "DIR",
      description = "The hits: a new or empty folder, for Parquet files.")
  String folder;

  @Option(
      names = "--k",
      paramLabel = "K",
      description = "Hits for each query. Default: ${DEFAULT-VALUE}.")
  int k = 10;

  @Mixin RecallOption recall;

  @Mixin HitOptions hits;

  @Option(
      names = "--pairs",
      description = "Writes a row for each query and hit: query, id and distance.")
  boolean pairs;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Refuses a live version with another label.")
  @Nullable String label;

  @Mixin SparkEngineOption engine;

  @Option(
      names = "--tasks",
      paramLabel = "N",
      description =
          "The most tasks. Default: one a core, or with several shard groups one an engine.")
  @Nullable Integer tasks;

  @Option(
      names = "--shard-groups",
      paramLabel = "N",
      description = "In how many turns a task loads the shards. Default: as few as fit.")
  @Nullable Integer shardGroups;

  @Mixin AuditOption audit;
  @Mixin JsonOption output;

  @Override
  public Integer call() throws IOException {
    InvalidInputException.check(
        (queries == null) != (table == null), "give either --queries or --table");
    InvalidInputException.check(
        !folder.equals(HitsWriter.STANDARD_OUTPUT),
        "a join writes a folder; use octex search for standard output");
    JoinRequest request =
        new JoinRequest(
            hits.terms(k, recall.target, label),
            pairs,
            engine.choice,
            tasks,
            shardGroups,
            !audit.off);
    output.print(
        join(
            request,
            new StageDisplay(spec.commandLine().getErr(), StageDisplay.standardErrorIsTerminal())));
    return ExitCode.OK;
  }

  private Printout summary(JoinPipeline.Written report) {
    Printout printout =
        new Printout()
            .line(
                "joined",
                "%,d queries with %,d hits, into %s",
                report.queries(),
                report.hits(),
                folder)
            .field("queries", report.queries())
            .field("hits", report.hits())
            .field("output", folder)
            .line("build", "%s", report.build().build())
            .field("build", report.build().build())
            .field("label", report.build().label())
            .line(
                "engine",
                "%s; %d task(s), with the shards in %d group(s)",
                report.engine(),
                report.tasks(),
                report.shardGroups())
            .field("engine", report.engine())
            .field("tasks", report.tasks())
            .field("shardGroups", report.shardGroups());
    if (report.queriesWithMore() != null) {
      printout.line(
          "more",
          "%,d queries had more than %d hits within the distance",
          report.queriesWithMore(),
          k);
    }
    printout.field("queriesWithMore", report.queriesWithMore());
    if (report.audit() != null) {
      printout.line("audit", "%s", report.audit());
    }
    return printout.field("audit", report.audit());
  }

  /**
   * The index and the files are checked, and with a local GPU read, without waiting for Spark to
   * start.
   */
  private Printout join(JoinRequest request, StageDisplay display) throws IOException {
    S3Defaults.install();
    Columns wanted = columns.columns().withValues(request.terms().queryColumns());
    SparkConf conf = Sessions.conf("OctEx join", engine.choice, table != null);
    Configuration hadoop = SparkInternals.hadoopConfiguration(conf);
    new OutputGuard(folder, hadoop).refuse("--index", index.location).refuse("--queries", queries);
    try (JoinTarget target = new JoinTarget(request, index.location, hadoop)) {
      target.loadEarly(conf);
      VectorInput files = queries == null ? null : target.open(queries, wanted);
      try (SparkSession spark = SparkSession.builder().config(conf).getOrCreate()) {
        StageRunner stages =
            new StageRunner(
                JavaSparkContext.fromSparkContext(spark.sparkContext()),
                display::running,
                display::finished);
        JoinPipeline join = new JoinPipeline(spark, target, stages);
        Printout printout =
            summary(
                files != null
                    ? join.writeFromFiles(files, folder)
                    : join.writeFromTable(Objects.requireNonNull(table), wanted, folder));
        Summary.addTimes(printout, stages.times());
        return printout;
      }
    } finally {
      display.erase();
    }
  }
}

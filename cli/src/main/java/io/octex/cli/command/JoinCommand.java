package io.octex.cli.command;

import io.octex.builder.IndexJoiner;
import io.octex.builder.JoinOptions;
import io.octex.builder.JoinReport;
import io.octex.builder.spark.Sessions;
import io.octex.cli.option.AuditOption;
import io.octex.cli.option.ColumnOptions;
import io.octex.cli.option.HitOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.StageDisplay;
import io.octex.cli.output.Summary;
import io.octex.files.hits.HitsWriter;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.EngineChoice;
import io.octex.s3.S3Defaults;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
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

  @Option(
      names = "--recall",
      paramLabel = "R",
      description = "The recall to reach; 1 is exact search. Default: the build's target.")
  @Nullable Double recall;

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

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "auto, gpu or cpu. Default: auto, the GPU if the executors have one.")
  EngineChoice engine = EngineChoice.AUTO;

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
    JoinReport report =
        join(
            options(),
            new StageDisplay(spec.commandLine().getErr(), StageDisplay.standardErrorIsTerminal()));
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
            .line("build", "%s", report.build())
            .field("build", report.build())
            .field("label", report.label())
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
    printout.field("audit", report.audit());
    Summary.addTimes(printout, report.stageTimes());
    output.print(printout);
    return ExitCode.OK;
  }

  private JoinOptions options() {
    JoinOptions options =
        JoinOptions.k(k)
            .withEngine(engine)
            .withAudit(!audit.off)
            .withSelect(hits.select())
            .withExcludeSelf(hits.excludeSelf)
            .withPairs(pairs);
    options = hits.where == null ? options : options.withWhere(hits.where);
    for (Map.Entry<String, @Nullable Object> parameter : hits.parameters().entrySet()) {
      options = options.withParameter(parameter.getKey(), parameter.getValue());
    }
    options = hits.maxDistance == null ? options : options.withMaxDistance(hits.maxDistance);
    options = recall == null ? options : options.withRecall(recall);
    options = label == null ? options : options.withLabel(label);
    options = tasks == null ? options : options.withTasks(tasks);
    options = shardGroups == null ? options : options.withShardGroups(shardGroups);
    options = columns.id == null ? options : options.withIdColumn(columns.id);
    return columns.vector == null ? options : options.withVectorColumn(columns.vector);
  }

  @SuppressWarnings("try") // The GPU only has to stay open.
  private JoinReport join(JoinOptions options, StageDisplay display) throws IOException {
    S3Defaults.install();
    try (Closeable unused = Sessions.openGpuAhead(engine);
        SparkSession spark = Sessions.start("OctEx join", engine, table != null)) {
      IndexJoiner joiner = new IndexJoiner(spark, options, display);
      Configuration hadoop = spark.sparkContext().hadoopConfiguration();
      new OutputGuard(folder, hadoop)
          .refuse("--index", index.location)
          .refuse("--queries", queries);
      return queries != null
          ? joiner.writeFromFiles(queries, index.location, folder)
          : joiner.writeFromTable(Objects.requireNonNull(table), index.location, folder);
    } finally {
      display.erase();
    }
  }
}

package io.octex.cli.command;

import io.octex.builder.BuildOptions;
import io.octex.builder.BuildReport;
import io.octex.builder.IndexBuilder;
import io.octex.builder.plan.BuildRequest;
import io.octex.builder.spark.Sessions;
import io.octex.builder.spark.SparkInternals;
import io.octex.cli.option.ColumnOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.option.SizingOptions;
import io.octex.cli.option.SparkEngineOption;
import io.octex.cli.option.StoredColumnsOption;
import io.octex.cli.output.ExitStatus;
import io.octex.cli.output.Messages;
import io.octex.cli.output.StageDisplay;
import io.octex.cli.output.Summary;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.InvalidInputException;
import io.octex.s3.S3Defaults;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Spark appears only inside {@link #build}, so the other commands run without it. */
@Command(
    name = "build",
    description = "Builds an index with Spark and makes it the live version.",
    footer =
        "%nExample:%n  octex build --input embeddings.parquet --index my-index --metric cosine")
public final class BuildCommand implements Callable<Integer> {
  /** A report, and what the summary also shows of the stored index. */
  private record Built(BuildReport report, Manifest manifest, @Nullable Commit live) {}

  @Spec CommandSpec spec;

  @Option(
      names = "--input",
      paramLabel = "PATH",
      description = "The vectors: a file, a folder or a glob.")
  @Nullable String input;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "A table of Spark's catalogs, in place of --input. It needs an id column.")
  @Nullable String table;

  @Mixin IndexOption index;
  @Mixin ColumnOptions columns;
  @Mixin StoredColumnsOption stored;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Names the embedding model. A build with a new label is held back.")
  String label = "";

  @Option(
      names = "--input-as-of",
      paramLabel = "TIME",
      description =
          "The input has every change upserted before this time, such as 2027-01-31T02:00:00Z;"
              + " start is the build's, and start-6h six hours earlier. Without it, an upsert that"
              + " differs holds the build back.")
  @Nullable String inputAsOf;

  @Option(names = "--no-publish", description = "Stores the build, for octex promote to make live.")
  boolean noPublish;

  @Mixin SparkEngineOption engine;

  @Option(
      names = "--target-recall",
      paramLabel = "R",
      description = "The recall@10 that searches get by default. Default: ${DEFAULT-VALUE}.")
  double targetRecall = BuildRequest.DEFAULT_TARGET_RECALL;

  @Option(
      names = "--queries",
      paramLabel = "PATH",
      description =
          "Typical queries, which give searches a head start. Without them, searches learn from their first queries.")
  @Nullable String queries;

  @Mixin JsonOption output;
  @Mixin SizingOptions sizing;

  @Override
  public Integer call() throws IOException {
    InvalidInputException.check(
        (input == null) != (table == null), "give either --input or --table");
    PrintWriter err = spec.commandLine().getErr();
    Built built =
        build(
            inputAsOf == null ? options() : options().withInputAsOf(inputAsOf),
            new StageDisplay(err, StageDisplay.standardErrorIsTerminal()));
    BuildReport report = built.report();
    output.print(Summary.of(report, built.manifest(), built.live()));
    if (!report.outcome().heldBack()) {
      return ExitCode.OK;
    }
    Messages.say(
        err, "build " + report.build() + " is held back: " + String.join("; ", report.reasons()));
    return ExitStatus.HELD_BACK;
  }

  private BuildOptions options() {
    BuildOptions options =
        sizing
            .buildOptions()
            .withColumns(stored.names())
            .withLabel(label)
            .withPublish(!noPublish)
            .withEngine(engine.choice)
            .withTargetRecall(targetRecall);
    options = columns.id == null ? options : options.withIdColumn(columns.id);
    options = columns.vector == null ? options : options.withVectorColumn(columns.vector);
    return queries == null ? options : options.withQueries(queries);
  }

  private Built build(BuildOptions options, StageDisplay display) throws IOException {
    S3Defaults.install();
    try (SparkSession spark = Sessions.start("OctEx build", engine.choice, table != null)) {
      IndexBuilder builder = new IndexBuilder(spark, options, display);
      BuildReport report =
          input != null
              ? builder.buildFromFiles(input, index.location)
              : builder.buildFromTable(Objects.requireNonNull(table), index.location);
      // The storage's credentials may be in Spark's configuration alone.
      Storage storage = new Storage(index.location, SparkInternals.hadoopConfiguration(spark));
      return new Built(
          report, Version.named(storage, report.build()).calibrated(), readableLive(storage));
    } finally {
      display.erase();
    }
  }

  private static @Nullable Commit readableLive(Storage storage) throws IOException {
    try {
      return new Commits(storage).latest().orElse(null);
    } catch (IndexException e) {
      return null; // The report gives the damage as its reason for holding the build back.
    }
  }
}

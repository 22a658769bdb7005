package io.octex.cli;

import io.octex.builder.BuildOptions;
import io.octex.builder.BuildReport;
import io.octex.builder.IndexBuilder;
import io.octex.builder.Sessions;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.gpu.EngineChoice;
import io.octex.lattice.data.InvalidInputException;
import io.octex.s3.S3Defaults;
import java.io.IOException;
import java.io.PrintWriter;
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

/** Spark appears only inside {@link #build}, so the other commands run without it. */
@Command(
    name = "build",
    description = "Builds an index with Spark and makes it the live version.",
    footer =
        "%nExample:%n  octex build --input embeddings.parquet --index my-index --metric cosine")
final class BuildCommand implements Callable<Integer> {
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

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Names the embedding model. A build with a new label is held back.")
  String label = BuildOptions.DEFAULTS.label();

  @Option(names = "--no-publish", description = "Stores the build, for octex promote to make live.")
  boolean noPublish;

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "auto, gpu or cpu. Default: auto, the GPU if the executors have one.")
  EngineChoice engine = BuildOptions.DEFAULTS.engine();

  @Option(
      names = "--target-recall",
      paramLabel = "R",
      description = "The recall@10 that searches get by default. Default: ${DEFAULT-VALUE}.")
  double targetRecall = BuildOptions.DEFAULTS.targetRecall();

  @Option(
      names = "--queries",
      paramLabel = "PATH",
      description =
          "Typical queries, to calibrate recall with. Default: the input's own rows, with a margin.")
  @Nullable String queries;

  @Mixin JsonOption output;
  @Mixin SizingOptions sizing;

  @Override
  public Integer call() throws IOException {
    InvalidInputException.check(
        (input == null) != (table == null), "give either --input or --table");
    BuildOptions options =
        sizing
            .options()
            .withLabel(label)
            .withPublish(!noPublish)
            .withEngine(engine)
            .withTargetRecall(targetRecall);
    PrintWriter err = spec.commandLine().getErr();
    BuildReport report =
        build(options, new StageDisplay(err, StageDisplay.standardErrorIsTerminal()));
    output.print(Summary.of(report));
    if (!report.outcome().heldBack()) {
      return ExitCode.OK;
    }
    Octex.say(
        err,
        "build "
            + report.manifest().build()
            + " is held back: "
            + String.join("; ", report.reasons()));
    return Octex.HELD_BACK;
  }

  private BuildReport build(BuildOptions options, StageDisplay display) throws IOException {
    S3Defaults.install();
    try (SparkSession spark = Sessions.start("OctEx build", engine, table != null)) {
      Configuration hadoop = spark.sparkContext().hadoopConfiguration();
      if (input != null) {
        VectorFiles.refuseIndexInside(input, index.location, hadoop);
      }
      BuildOptions chosen = input == null ? options : sizing.forFile(options, input, hadoop);
      if (queries != null) {
        chosen = chosen.withQueries(VectorFiles.openQueries(queries, Columns.POSITIONS, hadoop));
      }
      IndexBuilder builder = new IndexBuilder(spark, chosen, display);
      return input != null
          ? builder.build(VectorFiles.open(input, columns.columns(), hadoop), index.location)
          : builder.buildFromTable(
              Objects.requireNonNull(table), columns.columns(), index.location);
    } finally {
      display.erase();
    }
  }
}

package io.octex.cli.command;

import io.octex.cli.option.ColumnOptions;
import io.octex.cli.option.EngineOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.RecallSummary;
import io.octex.cli.query.QueryFiles;
import io.octex.format.history.Version;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.model.Model;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.table.QuerySample;
import io.octex.runtime.table.SearchTerms;
import io.octex.runtime.tools.OfflineEngines;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "calibrate",
    description = "Stores efforts that are fitted to real queries, for searches to start with.",
    footer = "%nExample:%n  octex calibrate --index my-index --queries queries.parquet")
public final class CalibrateCommand implements Callable<Integer> {
  @Mixin IndexOption index;

  @Option(
      names = "--queries",
      required = true,
      paramLabel = "PATH",
      description = "A thousand or more typical queries: a file, a folder or a glob.")
  String queries;

  @Mixin ColumnOptions columns;
  @Mixin EngineOptions engine;
  @Mixin JsonOption output;

  @Override
  public Integer call() throws IOException {
    OpenOptions options = engine.openOptions();
    Version version = engine.version.open(index.storage());
    Model model = version.files().readModel(version.manifest());
    QuerySample sample = new QuerySample(Calibrator.QUERIES);
    new QueryFiles(
            queries,
            columns.columns(),
            version.manifest(),
            SearchTerms.nearest(1),
            options.hadoop())
        .forEachChecked(model.format(), sample::add);
    OfflineEngines.recalibrate(
        version, model, List.of(sample.rows().orElseThrow().arrays()), options);
    String build = version.manifest().build();
    Printout printout = new Printout().line("build", "%s", build).field("build", build);
    RecallSummary.add(printout, version.calibrated());
    output.print(
        printout.line("note", "this holds for this build only; give later builds --queries"));
    return ExitCode.OK;
  }
}

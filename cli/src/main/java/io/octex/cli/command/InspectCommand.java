package io.octex.cli.command;

import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.option.VersionOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.Summary;
import io.octex.cli.output.UpsertSummary;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Commits;
import io.octex.format.history.StoredBuild;
import io.octex.format.history.Version;
import io.octex.format.settle.LeftBehind;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "inspect",
    description = "Describes a version of an index, or lists all its builds.",
    footer = "%nExample:%n  octex inspect --index my-index")
public final class InspectCommand implements Callable<Integer> {
  @Mixin IndexOption index;
  @Mixin VersionOption version;

  @Option(names = "--all", description = "Lists every stored build, and where it stands.")
  boolean all;

  @Mixin JsonOption output;

  @Override
  public Integer call() throws IOException {
    Storage storage = index.storage();
    if (all) {
      List<StoredBuild> builds = StoredBuild.list(storage);
      InvalidInputException.check(!builds.isEmpty(), "there is no build at " + storage.location());
      output.print(Summary.addBuilds(new Printout(), "builds", builds));
    } else {
      Version found = version.open(storage);
      Manifest manifest = found.calibrated();
      Printout printout = Summary.of(manifest, new Commits(storage).latest().orElse(null));
      UpsertSummary.addPending(printout, LeftBehind.in(found), manifest.dimension());
      output.print(addDeletes(printout, new Deletes(storage), manifest));
    }
    return ExitCode.OK;
  }

  private static Printout addDeletes(Printout printout, Deletes deletes, Manifest build)
      throws IOException {
    int count = deletes.list().size();
    if (count > 0) {
      printout.line("deletes", "%,d; see octex delete --list", count);
    }
    Optional<String> conflict = deletes.conflict(build);
    conflict.ifPresent(reason -> printout.line("", "%s", reason));
    return printout.field("deletes", count).field("deletesApply", conflict.isEmpty());
  }
}

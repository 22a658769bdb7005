package io.octex.cli.command;

import io.octex.builder.plan.ByteSize;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.Summary;
import io.octex.format.history.Pruner;
import io.octex.format.history.StoredBuild;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Removes old builds; never the live version, or a build that is running.",
    footer = "%nExample:%n  octex prune --index my-index --keep 7 --dry-run")
public final class PruneCommand implements Callable<Integer> {
  @Mixin IndexOption index;

  @Option(
      names = "--keep",
      paramLabel = "N",
      description = "Versions to keep, the live one among them. Default: ${DEFAULT-VALUE}.")
  int keep = 3;

  @Option(names = "--dry-run", description = "Only says what would be removed.")
  boolean dryRun;

  @Mixin JsonOption output;

  @Override
  public Integer call() throws IOException {
    Pruner pruner = new Pruner(index.storage(), keep);
    List<StoredBuild> builds = dryRun ? pruner.dryRun() : pruner.prune();
    long bytes = builds.stream().mapToLong(StoredBuild::bytes).sum();
    Printout printout =
        new Printout()
            .line(
                dryRun ? "to remove" : "removed",
                "%d build(s), %s",
                builds.size(),
                ByteSize.format(bytes))
            .field("dryRun", dryRun);
    output.print(Summary.addBuilds(printout, "removed", builds));
    return ExitCode.OK;
  }
}

package io.octex.cli.command;

import io.octex.builder.plan.ByteSize;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.JsonOption;
import io.octex.cli.output.Printout;
import io.octex.cli.output.Summary;
import io.octex.cli.output.UpsertSummary;
import io.octex.format.history.Pruner;
import io.octex.format.history.StoredBuild;
import io.octex.format.settle.LogDamage;
import io.octex.format.settle.LogPruner;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description =
        "Removes old builds, and upserts that are settled or deleted; never the live version, or a"
            + " build that is running.",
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

  @Option(
      names = "--drop-damaged",
      description =
          "First gives up the upserts whose files are damaged or lost. Their changes are undone.")
  boolean dropDamaged;

  @Mixin JsonOption output;

  @Override
  public Integer call() throws IOException {
    InvalidInputException.check(
        !dryRun || !dropDamaged, "--drop-damaged has no dry run; octex verify shows the damage");
    Storage storage = index.storage();
    Pruner pruner = new Pruner(storage, keep);
    Optional<String> lost = dropDamaged ? LogDamage.giveUp(storage) : Optional.empty();
    List<StoredBuild> builds = dryRun ? pruner.dryRun() : pruner.prune();
    LogPruner.Result upserts =
        dryRun
            ? LogPruner.dryRun(
                storage, builds.stream().map(StoredBuild::build).collect(Collectors.toSet()))
            : LogPruner.prune(storage);
    long bytes = builds.stream().mapToLong(StoredBuild::bytes).sum();
    Printout printout =
        new Printout()
            .line(
                dryRun ? "to remove" : "removed",
                "%d build(s), %s",
                builds.size(),
                ByteSize.format(bytes))
            .field("dryRun", dryRun);
    UpsertSummary.addPruned(Summary.addBuilds(printout, "removed", builds), upserts);
    lost.ifPresent(sequences -> printout.line("given up", "upsert(s) %s", sequences));
    output.print(printout.field("givenUp", lost.orElse(null)));
    return ExitCode.OK;
  }
}

package io.octex.cli.command;

import io.octex.builder.plan.ByteSize;
import io.octex.cli.option.IndexOption;
import io.octex.cli.option.VersionOption;
import io.octex.cli.output.Messages;
import io.octex.cli.output.Printout;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.format.settle.LogDamage;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "verify",
    description =
        "Checks the size and checksum of every file of a version, and of every upsert and delete.",
    footer = "%nExample:%n  octex verify --index my-index")
public final class VerifyCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin IndexOption index;
  @Mixin VersionOption version;

  @Override
  public Integer call() throws IOException {
    Storage storage = index.storage();
    Version found = version.open(storage);
    // The deletes come first: an index that vanishes meanwhile lists none, but then lacks its
    // files.
    List<IndexException> faults = new ArrayList<>(new Deletes(storage).faults());
    faults.addAll(LogDamage.faults(found));
    faults.addAll(found.faults());
    faults.forEach(
        fault -> Messages.say(spec.commandLine().getErr(), String.valueOf(fault.getMessage())));
    if (!faults.isEmpty()) {
      return ExitCode.SOFTWARE;
    }
    Manifest manifest = found.manifest();
    new Printout()
        .line(
            "sound",
            "build %s, %d files, %s",
            manifest.build(),
            manifest.files().size() + 1,
            ByteSize.format(manifest.bytes()))
        .print(spec.commandLine().getOut(), false);
    return ExitCode.OK;
  }
}

package io.octex.cli.option;

import io.octex.cli.output.Printout;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The form in which a command prints its result. */
public final class JsonOption {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(names = "--json", description = "Prints the result as one JSON object.")
  boolean json;

  public void print(Printout printout) throws IOException {
    printout.print(spec.commandLine().getOut(), json);
  }
}

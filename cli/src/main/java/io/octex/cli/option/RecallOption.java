package io.octex.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The recall that a search or a join asks for. */
public final class RecallOption {
  @Option(
      names = "--recall",
      paramLabel = "R",
      description = "The recall to reach; 1 is exact search. Default: the build's target.")
  public @Nullable Double target;
}

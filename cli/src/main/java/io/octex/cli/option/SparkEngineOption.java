package io.octex.cli.option;

import io.octex.runtime.EngineChoice;
import picocli.CommandLine.Option;

/** The engine of a Spark job's tasks. */
public final class SparkEngineOption {
  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "auto, gpu or cpu. Default: auto, the GPU if the executors have one.")
  public EngineChoice choice = EngineChoice.AUTO;
}

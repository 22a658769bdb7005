package io.octex.builder;

import io.octex.builder.FaultyFileSystem.Step;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A driver in a process of its own, which stands still at one step of a stage to be killed. */
final class DoomedDriver {
  static final String READY = "ready";

  private static final List<String> STAGES =
      List.of("start", "fit", "lookup", "encode", "lists", "neighbors", "calibrate", "publish");

  private DoomedDriver() {}

  static Process start(String input, Path index, String stage, Step step, String path)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + index.getParent(),
            "-Dlog4j2.configurationFile=" + System.getProperty("log4j2.configurationFile"),
            "-cp",
            System.getProperty("java.class.path"),
            DoomedDriver.class.getName(),
            input,
            index.toString(),
            stage,
            step.name(),
            path));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  public static void main(String[] arguments) throws IOException {
    String stageBefore = STAGES.get(STAGES.indexOf(arguments[2]) - 1);
    FaultyFileSystem.Hook standStill =
        (step, path) -> {
          if (step.name().equals(arguments[3]) && path.contains(arguments[4])) {
            System.out.println(READY);
            System.in.readAllBytes();
          }
        };
    Progress arm =
        (stage, time) ->
            FaultyFileSystem.hook =
                stage.equals(stageBefore) ? standStill : FaultyFileSystem.Hook.NONE;
    try (SparkSession spark = Builds.shared()) {

      new IndexBuilder(spark, Builds.TINY.withShards(2), arm)
          .buildFromFiles(
              FaultyFileSystem.location(arguments[0]), FaultyFileSystem.location(arguments[1]));
    }
  }
}

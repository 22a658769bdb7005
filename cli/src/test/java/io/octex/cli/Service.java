package io.octex.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test started, with its output in a file. */
record Service(Process process, Path log) implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";
  static final String INCUBATING = "WARNING: Using incubator modules: jdk.incubator.vector\n";

  private static final int PATIENCE_POLLS = 6000;
  private static final int POLL_MILLIS = 50;

  /** The process inherits no cloud or Spark settings, so it has only those given. */
  static Service start(Path folder, Map<String, String> environment, Object... command)
      throws IOException {
    Path log = Files.createTempFile(folder, "process", ".log");
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
    builder.environment().keySet().removeIf(name -> name.matches("(AWS|SPARK|HADOOP|OCTEX)_.*"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return new Service(
        builder
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start(),
        log);
  }

  /** The command line that runs OctEx from the tests' classes. */
  static Object[] octex(Object... arguments) {
    Stream<Object> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "@" + Path.of("../conf/jvm.options").toAbsolutePath(),
            "-Dlog4j2.configurationFile=" + System.getProperty("log4j2.configurationFile"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Octex.class.getName());
    return Stream.concat(java, Stream.of(arguments)).toArray();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** All that it printed, less the JVM's warning about the Vector API. */
  String output() throws IOException {
    return rawOutput().replace(INCUBATING, "");
  }

  String rawOutput() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  Service await(String text) throws IOException, InterruptedException {
    for (int i = 0; i < PATIENCE_POLLS && process.isAlive() && !output().contains(text); i++) {
      Thread.sleep(POLL_MILLIS);
    }
    assertThat(output()).contains(text);
    return this;
  }

  /** Waits for the end, and returns the output. */
  String exits(int status) throws IOException, InterruptedException {
    process.waitFor((long) PATIENCE_POLLS * POLL_MILLIS, TimeUnit.MILLISECONDS);
    close();
    assertThat(process.exitValue()).as(output()).isEqualTo(status);
    return output();
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}

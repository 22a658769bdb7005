package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.gpu.EngineChoice;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuSearchTest extends SearchContract {
  @Override
  OpenOptions options() {
    return OpenOptions.defaults()
        .withEngine(EngineChoice.CPU)
        .withRefresh(Duration.ZERO)
        .withAudits(false);
  }

  @Test
  void theManualsExampleRuns(@TempDir Path folder) throws Exception {
    String manual = Files.readString(Path.of("../docs/searching.md"));
    String example =
        manual.substring(manual.indexOf("```java") + "```java".length()).split("```", 2)[0];
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
      import io.octex.lattice.data.*;
      import io.octex.runtime.*;
      public class Example {
        public static void run(String location, String label, float[] query, StringBuilder out) throws Exception {
      """
                + example.replace("System.out.println", "out.append('|').append")
                + "}}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    StringBuilder out = new StringBuilder();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader
          .loadClass("Example")
          .getMethod("run", String.class, String.class, float[].class, StringBuilder.class)
          .invoke(null, indexes.location(), "model-0a", BASE[8], out);
    }
    assertThat(out).hasToString("|8 in build 0a|8 at 0.0");
  }
}

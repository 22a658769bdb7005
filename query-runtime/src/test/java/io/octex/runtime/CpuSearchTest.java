package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
  void theManualsFirstExampleRuns(@TempDir Path folder) throws Exception {
    assertThat(
            runExample(
                1,
                "String location, String label, float[] query",
                folder,
                indexes.location(),
                "model-0a",
                BASE[8]))
        .isEqualTo("|8 in build 0a|8 at 0.0");
  }

  @Test
  void theManualsExampleOfFlatBuffersRuns(@TempDir Path folder) throws Exception {
    ByteBuffer values = ByteBuffer.allocateDirect(2 * Float.BYTES * BASE[0].length);
    values.duplicate().order(ByteOrder.nativeOrder()).asFloatBuffer().put(BASE[8]).put(BASE[9]);

    assertThat(
            runExample(
                2,
                "OctexIndex index, ByteBuffer values, int dimension",
                folder,
                index,
                values,
                BASE[0].length))
        .isEqualTo("|query 1 is nearest to 9");
  }

  /** Compiles and runs one of the manual's blocks of Java, and returns what it prints. */
  private static String runExample(int number, String parameters, Path folder, Object... arguments)
      throws Exception {
    String manual = Files.readString(Path.of("../docs/searching.md"));
    String example = manual.split("```java", -1)[number].split("```", 2)[0];
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
            import io.octex.lattice.data.*;
            import io.octex.runtime.*;
            import java.nio.*;
            public class Example {
              public static String run(%s) throws Exception {
                StringBuilder out = new StringBuilder();
                %s
                return out.toString();
              }
            }
            """
                .formatted(
                    parameters, example.replace("System.out.println", "out.append('|').append")));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      return (String) loader.loadClass("Example").getDeclaredMethods()[0].invoke(null, arguments);
    }
  }
}

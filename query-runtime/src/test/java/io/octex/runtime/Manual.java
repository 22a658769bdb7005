package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A page of the manual. */
record Manual(String page) {
  String text() throws IOException {
    return Files.readString(Path.of("../docs", page));
  }

  /**
   * Compiles and runs one of its blocks of Java, and returns what it prints. A parameter called
   * {@code location} stands in for the manual's bucket.
   */
  String runExample(int number, String parameters, Path folder, Object... arguments)
      throws Exception {
    String example =
        text()
            .split("```java", -1)[number]
            .split("```", 2)[0]
            .replace("\"s3a://vectors/index\"", "location");
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
            import io.octex.lattice.column.*;
            import io.octex.lattice.data.*;
            import io.octex.runtime.*;
            import java.nio.*;
            import java.util.*;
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

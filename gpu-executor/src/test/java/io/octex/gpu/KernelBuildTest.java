package io.octex.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When kernels.xml compiles, with a script in the place of nvcc. */
class KernelBuildTest {
  @TempDir Path folder;

  @Test
  void anotherNvccMakesTheKernelsStaleAndCompilesForTheCardsThatItKnows() throws Exception {
    Files.setLastModifiedTime(
        Files.copy(Path.of("kernels.xml"), folder.resolve("kernels.xml")),
        FileTime.from(Instant.now().minusSeconds(60)));

    buildWith("13.0", "sm_120");
    buildWith("13.0", "sm_120");
    buildWith("12.4", "sm_90");

    assertThat(Files.readAllLines(folder.resolve("kernels.fatbin")))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("13.0").contains("sm_75", "sm_100", "sm_120"),
            line -> assertThat(line).startsWith("12.4").contains("sm_90").doesNotContain("sm_100"));
  }

  /** Each compilation adds a line to the output. */
  private void buildWith(String version, String newestCard) throws Exception {
    Path nvcc =
        Files.writeString(
            folder.resolve("nvcc"),
            """
            #!/bin/sh
            printf 'Cuda compilation tools\\nrelease %1$s\\n%2$s\\n'
            [ "$1" != -fatbin ] || echo %1$s "$@" >> kernels.fatbin
            """
                .formatted(version, newestCard));
    assertThat(nvcc.toFile().setExecutable(true)).isTrue();
    ProcessBuilder ant =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            System.getProperty("java.class.path"),
            "org.apache.tools.ant.Main",
            "-f",
            "kernels.xml",
            "-Dfatbin=" + folder.resolve("kernels.fatbin"));
    ant.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    Process process = ant.directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}

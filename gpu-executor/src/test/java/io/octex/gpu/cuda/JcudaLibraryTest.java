package io.octex.gpu.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(60)
@SuppressWarnings("try")
class JcudaLibraryTest {
  private static final FileTime LONG_AGO = FileTime.fromMillis(0);

  @TempDir Path temporary;

  @Test
  void aLeftoverGivesWayToAPrivateCopyAndNothingStays() throws IOException {
    Files.setLastModifiedTime(Files.writeString(shared(), "not the library"), LONG_AGO);

    try (JcudaLibrary library = JcudaLibrary.unpack(temporary);
        InputStream resource = getClass().getResourceAsStream("/lib/" + JcudaLibrary.fileName())) {
      assertThat(Files.readAllBytes(shared())).isEqualTo(resource.readAllBytes());
      assertThat(Files.getPosixFilePermissions(shared().toRealPath().getParent()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void whatCannotBeReplacedIsRefused() throws IOException {
    Files.setLastModifiedTime(Files.createDirectory(shared()), LONG_AGO);

    assertThatThrownBy(() -> JcudaLibrary.unpack(temporary))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll(shared().toString(), "java.io.tmpdir");
    assertThat(temporary.toFile().list()).containsExactly(JcudaLibrary.fileName());
  }

  @Test
  void loadsTakeTurns() throws Exception {
    Callable<Boolean> load =
        () -> {
          try (JcudaLibrary library = JcudaLibrary.unpack(temporary)) {
            Path own = shared().toRealPath();
            Thread.sleep(20);
            return shared().toRealPath().equals(own);
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Boolean> undisturbed : threads.invokeAll(Collections.nCopies(16, load))) {
        assertThat(undisturbed.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(temporary).isEmptyDirectory();
  }

  /**
   * Were JCuda to look under another name, it would unpack a file of its own and leave it there.
   */
  @Test
  void jcudaLooksUnderThatName() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-Djcuda.LibUtils.level=INFO",
                "-cp",
                System.getProperty("java.class.path"),
                JcudaLibraryTest.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("Loading library " + shared())
        .doesNotContain("Writing resource");
    process.waitFor();
    assertThat(temporary).isEmptyDirectory();
  }

  /** Without a GPU this fails, but only after JCuda has looked for its library. */
  public static void main(String[] arguments) {
    System.out.println(Driver.deviceCount());
  }

  private Path shared() {
    return temporary.resolve(JcudaLibrary.fileName());
  }
}

package io.octex.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's own checks, with scripts in the place of Java and Spark. */
class LauncherTest {
  @TempDir Path folder;

  @BeforeEach
  void install() throws IOException {
    create("jars/octex.jar");
    Files.copy(
        Path.of("../scripts/octex"),
        Files.createDirectory(folder.resolve("bin")).resolve("octex"),
        COPY_ATTRIBUTES);
    script("spark/bin/spark-submit", "echo submitted");
  }

  @Test
  void aWrongSparkHomeGetsOneLine() throws Exception {
    Files.delete(folder.resolve("spark/bin/spark-submit"));

    assertThat(run("build", "17.0.15").exits(2)).hasLineCount(1).contains("set SPARK_HOME");
  }

  @Test
  void aWrongJavaGetsOneLineWithOrWithoutSparkSubmit() throws Exception {
    create("spark/jars/spark-core_2.13-4.0.1.jar");

    assertThat(run("search", "25").exits(2)).hasLineCount(1).contains("set JAVA_HOME");
    assertThat(run("build", "25").exits(2)).hasLineCount(1).contains("set JAVA_HOME");
    assertThat(run("join", "11.0.2").exits(2)).hasLineCount(1).contains("set JAVA_HOME");
    assertThat(run("build", "21.0.1").exits(0)).contains("submitted");
  }

  @Test
  void aLaterSparkJudgesJavaItself() throws Exception {
    create("spark/jars/spark-core_2.13-4.3.0.jar");

    assertThat(run("build", "25").exits(0)).contains("submitted");
  }

  @Test
  void sparksOwnSettingsMayChooseAnotherJava() throws Exception {
    create("spark/jars/spark-core_2.13-4.0.1.jar");
    create("spark/conf/spark-env.sh");

    assertThat(run("build", "25").exits(0)).contains("submitted");
  }

  private Service run(String command, String javaVersion) throws IOException {
    script("jdk/bin/java", "echo 'openjdk version \"" + javaVersion + "\"' >&2");
    Map<String, String> environment =
        Map.of("JAVA_HOME", folder + "/jdk", "SPARK_HOME", folder + "/spark");
    return Service.start(folder, environment, folder.resolve("bin/octex"), command);
  }

  private void script(String name, String line) throws IOException {
    Path file = Files.writeString(create(name), "#!/bin/sh\n" + line + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private Path create(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "");
  }
}

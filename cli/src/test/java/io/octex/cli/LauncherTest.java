package io.octex.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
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
    script("spark/bin/spark-submit", "echo submitted \"$@\"");
  }

  @Test
  void aWrongSparkHomeGetsOneLine() throws Exception {
    Files.delete(folder.resolve("spark/bin/spark-submit"));

    assertThat(run("build", "17.0.15").exits(2)).hasLineCount(1).contains("set SPARK_HOME");
  }

  @Test
  void aWrongJavaGetsOneLineWithOrWithoutSparkSubmit() throws Exception {
    create("spark/jars/spark-core_2.13-4.0.1.jar");

    assertThat(run("search", "1.8.0_452").exits(2)).hasLineCount(1).contains("set JAVA_HOME");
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

  @Test
  void aCommandWithoutSparkTakesALaterJavaAndMoreJars() throws Exception {
    assertThat(run("serve", "25.0.1", "OCTEX_CLASSPATH", "/opt/gcs/*").exits(0))
        .contains("--sun-misc-unsafe-memory-access=allow", "/jars/lib/*:/opt/gcs/* ");
    assertThat(run("serve", "17.0.15").exits(0)).doesNotContain("--sun-misc");
  }

  @Test
  void aLocalSparkGetsSparksLibrariesAlone() throws Exception {
    assertThat(run("build", "21", "SPARK_HOME", "").exits(0))
        .contains("/jars/spark/*", "/jars/s3a/*")
        .doesNotContain("/jars/lib/");
    assertThat(run("build", "25", "SPARK_HOME", "").exits(2)).hasLineCount(1).contains("Spark 4.0");
  }

  @Test
  void aPropertiesFileAddsToTheClustersDefaults() throws Exception {
    assertThat(run("build", "21", "OCTEX_SPARK_ARGS", "--properties-file my.conf").exits(0))
        .contains("--load-spark-defaults --properties-file my.conf");
  }

  private Service run(String command, String javaVersion) throws IOException {
    return run(command, javaVersion, "OCTEX_LOG", "off");
  }

  private Service run(String command, String javaVersion, String variable, String value)
      throws IOException {
    script("jdk/bin/java", "echo 'openjdk version \"" + javaVersion + "\"' \"$@\" >&2");
    Map<String, String> environment =
        new HashMap<>(Map.of("JAVA_HOME", folder + "/jdk", "SPARK_HOME", folder + "/spark"));
    environment.put(variable, value);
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

package io.octex.cli;

import static io.octex.cli.Service.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The launcher and a real Spark distribution, set up as managed clusters are. */
@EnabledIfEnvironmentVariable(named = SparkSettingsIT.SPARK, matches = ".+")
class SparkSettingsIT {
  static final String SPARK = "OCTEX_TEST_SPARK_HOME";
  private static final Path LAUNCHER = Path.of("../scripts/octex").toAbsolutePath();

  @TempDir Path folder;
  private Path defaults;

  /** A Spark home of the test's own, since a local cluster keeps its work there. */
  @BeforeEach
  void installSpark() throws IOException {
    for (String name : List.of("bin", "jars")) {
      Files.createSymbolicLink(folder.resolve(name), Path.of(System.getenv(SPARK), name));
    }
    Files.createFile(folder.resolve("RELEASE"));
    defaults = Files.createDirectory(folder.resolve("conf")).resolve("spark-defaults.conf");
  }

  /** With one GPU in all, each kind of executor can start only once the other has left. */
  @Test
  void gpuBuildsAndJoinsRunUnderDynamicAllocation() throws Exception {
    Path discovery =
        Files.writeString(
            folder.resolve("one-gpu"),
            "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"0\"]}'\n");
    assertThat(discovery.toFile().setExecutable(true)).isTrue();
    Files.writeString(
        defaults,
        """
        spark.master local-cluster[1,2,1024]
        spark.dynamicAllocation.enabled true
        spark.dynamicAllocation.minExecutors 1
        spark.dynamicAllocation.executorIdleTimeout 1s
        spark.dynamicAllocation.shuffleTracking.timeout 1h
        spark.worker.resource.gpu.amount 1
        spark.worker.resource.gpu.discoveryScript %s
        spark.executor.resource.gpu.amount 1
        spark.executor.cores 2
        spark.executor.extraJavaOptions -Doctex.fakeGpus=true
        spark.octex.startTimeout 90s
        """
            .formatted(discovery));
    // With two files a scan leaves a shuffle, which must not keep its executor.
    Path input = folder.resolve("input");
    Vectors.writeFbin(input.resolve("1.fbin"), Vectors.embeddings(20, 4, 1));
    Vectors.writeFbin(input.resolve("2.fbin"), Vectors.embeddings(20, 4, 2));

    assertThat(start(LAUNCHER, "build", "--input", input, "--index", "index").exits(0))
        .contains("published", "built on the gpu");
    assertThat(
            start(LAUNCHER, "join", "--queries", input, "--index", "index", "--output", "hits")
                .exits(0))
        .contains("40 queries", "gpu; 2 task(s)");
  }

  /** The metastore is named only in the cluster's defaults, beside the job's properties file. */
  @Test
  void aTableOfTheClustersHiveMetastoreIsSeen() throws Exception {
    Files.writeString(
        defaults,
        """
        spark.master local[2]
        spark.hadoop.javax.jdo.option.ConnectionURL jdbc:derby:%s;create=true
        """
            .formatted(folder.resolve("metastore")));
    start(
            folder.resolve("bin/spark-submit"),
            "--conf",
            "spark.ui.enabled=false",
            "--class",
            HiveTable.class.getName(),
            jarOfHiveTable())
        .exits(0);

    assertThat(start(LAUNCHER, "build", "--table", "docs", "--index", "index").exits(0))
        .contains("published", "vectors from 'embedding', ids from 'id'");
  }

  private Path jarOfHiveTable() {
    Path jar = folder.resolve("table.jar");
    String file = HiveTable.class.getName().replace('.', '/') + ".class";
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "cf",
                    jar.toString(),
                    "-C",
                    "target/test-classes",
                    file))
        .isZero();
    return jar;
  }

  private Service start(Object... command) throws IOException {
    Files.writeString(
        folder.resolve("job.conf"), "spark.ui.enabled false\nspark.driver.host " + LOOPBACK);
    return Service.start(
        folder,
        Map.of(
            "SPARK_HOME",
            folder.toString(),
            "SPARK_SCALA_VERSION",
            "2.13",
            "SPARK_LOCAL_IP",
            LOOPBACK,
            "SPARK_LOCAL_HOSTNAME",
            LOOPBACK,
            "SPARK_LOCAL_DIRS",
            folder.toString(),
            "OCTEX_SPARK_ARGS",
            "--properties-file job.conf",
            "JAVA_TOOL_OPTIONS",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
        command);
  }
}

package io.octex.cli;

import static io.octex.cli.S3Server.BUCKET;
import static io.octex.cli.Service.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.BuildOptions;
import io.octex.builder.BuildReport;
import io.octex.builder.IndexBuilder;
import io.octex.builder.IndexShape;
import io.octex.builder.Progress;
import io.octex.builder.spark.Sessions;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.EngineChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar and the launcher, with a real S3 server and a real Spark distribution. */
@EnabledIfEnvironmentVariable(named = S3Server.PROGRAM, matches = ".+")
class ClusterIT {
  private static final String SPARK = "OCTEX_TEST_SPARK_HOME";
  private static final Path LAUNCHER = Path.of("../scripts/octex").toAbsolutePath();
  private static final String INPUT = BUCKET + "/embeddings.parquet";
  private static final float[][] BASE = Vectors.embeddings(400, 8, 1);
  private static final BuildOptions OPTIONS =
      BuildOptions.DEFAULTS
          .withEngine(EngineChoice.CPU)
          .withShards(2)
          .withShape(new IndexShape(null, null, 1, null, null, null, null, null, List.of(0)));

  @TempDir static Path folder;
  private static S3Server s3;
  private static Configuration hadoop;
  private static Manifest undisturbed;

  @BeforeAll
  static void fillBucket() throws Exception {
    s3 = new S3Server(Files.createDirectory(folder.resolve("s3")));
    hadoop = s3.configure(new Configuration());
    writeParquet(INPUT, BASE);
    build(INPUT, folder.resolve("local").toString(), Progress.NONE);
    undisturbed = Version.live(new Storage(folder.resolve("local").toString(), hadoop)).manifest();
  }

  @AfterAll
  static void stopServer() {
    s3.close();
  }

  @Test
  void anUploadThatFailsLeavesNoObject() throws IOException {
    Storage storage = new Storage(BUCKET + "/uploads", hadoop);
    StoredFile sound = storage.write("a/b.arrow", out -> out.write(1));
    assertThatThrownBy(
            () ->
                storage.write(
                    "a/b.arrow",
                    out -> {
                      out.write(new byte[2 << 20]);
                      throw new IOException("injected");
                    }))
        .hasMessage("injected");
    assertThat(storage.fault(sound)).isEmpty();
  }

  @Test
  void aBuildResumesAfterTheServerWasKilled() throws Exception {
    String index = BUCKET + "/interrupted";
    String before = BUCKET + "/before.parquet";
    writeParquet(before, Arrays.copyOf(BASE, 390));
    build(before, index, Progress.NONE);
    Manifest old = soundLive(index);
    Progress outage =
        (stage, time) -> {
          if (stage.equals("lists")) {
            s3.close();
          }
        };
    try {
      assertThatThrownBy(() -> build(INPUT, index, outage))
          .isInstanceOf(IOException.class)
          .hasMessageNotContaining(S3Server.SECRET);
    } finally {
      s3.close();
      s3.start();
    }
    assertThat(soundLive(index)).isEqualTo(old);

    build(INPUT, index, Progress.NONE);
    assertThat(soundLive(index)).isEqualTo(undisturbed);
    assertThat(
            Service.start(folder, withoutSpark(), LAUNCHER, "prune", "--index", index, "--keep", 1)
                .exits(0))
        .contains(old.build());
  }

  @Test
  @EnabledIfEnvironmentVariable(named = SPARK, matches = ".+")
  void sparkSubmitBuildsFromS3ToS3ThoughItsExecutorsAreKilled() throws Exception {
    String index = BUCKET + "/submitted";
    int port = Service.freePort();
    String url = "spark://" + LOOPBACK + ":" + port;
    try (Service master = daemon("master.Master", "--port", port);
        Service worker =
            daemon("worker.Worker", "--cores", 2, "--memory", "2g", "--work-dir", "work", url)) {
      master.await("Registering worker");
      try (Service job = submit(url, index, "--executor-cores 1 --jars " + s3aJars())) {
        // All of them, with most stages still ahead, so that the job cannot end without noticing.
        job.await("\nfit ");
        assertThat(worker.process().children().toList())
            .isNotEmpty()
            .allMatch(ProcessHandle::destroyForcibly);
        assertThat(job.exits(0))
            .contains("Lost executor", "published")
            .doesNotContain(S3Server.SECRET);
      }
      // No worker has a GPU, so these executors would never come.
      String hopeless =
          "--conf spark.executor.resource.gpu.amount=1 --conf spark.octex.startTimeout=2s";
      assertThat(submit(url, folder.resolve("never"), hopeless + " --jars " + s3aJars()).exits(2))
          .contains("no executor with a GPU");
    }
    assertThat(soundLive(index)).isEqualTo(undisturbed);

    // The launcher gives a search no Spark.
    Service.start(
            folder,
            withoutSpark(),
            LAUNCHER,
            "search",
            "--index",
            index,
            "--queries",
            INPUT,
            "--k",
            1,
            "--output",
            "hits.jsonl")
        .exits(0);
    assertThat(Files.readAllLines(folder.resolve("hits.jsonl")).get(7))
        .containsPattern("\"ids\": ?\\[1007]");
  }

  private static Service daemon(String name, Object... arguments) throws IOException {
    Stream<Object> command =
        Stream.of(
            System.getenv(SPARK) + "/bin/spark-class",
            "org.apache.spark.deploy." + name,
            "--host",
            LOOPBACK,
            "--webui-port",
            0);
    return Service.start(
        folder, sparkEnvironment(), Stream.concat(command, Stream.of(arguments)).toArray());
  }

  private static Service submit(String master, Object index, String sparkArguments)
      throws IOException {
    Map<String, String> environment = sparkEnvironment();
    environment.put("HADOOP_CONF_DIR", s3.settingsFolder());
    environment.put(
        "OCTEX_SPARK_ARGS",
        "--master "
            + master
            + " --conf spark.ui.enabled=false --conf spark.driver.host="
            + LOOPBACK
            + " "
            + sparkArguments);
    return Service.start(
        folder,
        environment,
        LAUNCHER,
        "build",
        "--input",
        INPUT,
        "--index",
        index,
        "--shards",
        2,
        "--copies",
        1,
        "--passes",
        0);
  }

  /** On Java 25, where there is one. */
  private static Map<String, String> withoutSpark() {
    return Map.of(
        "HADOOP_CONF_DIR",
        s3.settingsFolder(),
        "JAVA_HOME",
        System.getenv().getOrDefault(LauncherIT.JAVA_25, System.getProperty("java.home")));
  }

  private static Map<String, String> sparkEnvironment() {
    return new HashMap<>(
        Map.of(
            "SPARK_HOME",
            System.getenv(SPARK),
            "SPARK_LOCAL_IP",
            LOOPBACK,
            "SPARK_LOCAL_DIRS",
            folder.toString(),
            "SPARK_MASTER_OPTS",
            "-Dspark.master.rest.enabled=false",
            "JAVA_TOOL_OPTIONS",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
  }

  private static String s3aJars() {
    return Path.of("target/s3a").toAbsolutePath() + "/*.jar";
  }

  private static BuildReport build(String input, String index, Progress progress)
      throws IOException {
    try (SparkSession spark = Sessions.start("test", EngineChoice.CPU, false)) {
      s3.configure(spark.sparkContext().hadoopConfiguration());
      return new IndexBuilder(spark, OPTIONS, progress).buildFromFiles(input, index);
    }
  }

  /** A manifest holds every file's size and checksum. */
  private static Manifest soundLive(String index) throws IOException {
    Version live = Version.live(new Storage(index, hadoop));
    assertThat(live.faults()).isEmpty();
    return live.manifest();
  }

  private static void writeParquet(String file, float[][] vectors) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            """
            message rows {
              required int64 id;
              required group embedding (LIST) { repeated group list { required float element; } }
            }""");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file))
            .withConf(new Configuration(hadoop))
            .withType(schema)
            .build()) {
      for (int row = 0; row < vectors.length; row++) {
        Group record = new SimpleGroup(schema).append("id", 1000L + row);
        Group embedding = record.addGroup("embedding");
        for (float value : vectors[row]) {
          embedding.addGroup("list").append("element", value);
        }
        writer.write(record);
      }
    }
  }
}

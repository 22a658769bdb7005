package io.octex.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.builder.BuildOptions;
import io.octex.builder.DatasetUpdater;
import io.octex.builder.IndexBuilder;
import io.octex.builder.UpsertOptions;
import io.octex.builder.spark.Sessions;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.UpsertReport;
import io.octex.server.Client;
import io.octex.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Structured Streaming job feeds an index that is being served. */
class StreamingTest {
  private static final String SCHEMA = "id long, vector array<float>, text string, gone boolean";

  @TempDir Path folder;
  private final List<UpsertReport> reports = new CopyOnWriteArrayList<>();

  @Test
  void aRestartRepeatsABatchAndBringsNothingBack() throws Exception {
    Path index = folder.resolve("index");
    try (SparkSession spark = Sessions.start("feed", EngineChoice.CPU, false)) {
      new IndexBuilder(
              spark,
              BuildOptions.DEFAULTS.withEngine(EngineChoice.CPU).withColumns(List.of("text")))
          .build(
              spark.sql("select id, array(id, 0) vector, 'built' text from range(4)"),
              index.toString());
      try (TestServer server = TestServer.of(index)) {
        send(
            "a",
            "{'id': 0, 'gone': true}",
            "{'id': 1, 'vector': [9, 0], 'text': 'moved'}",
            "{'id': 7, 'vector': [7, 0], 'text': 'new', 'gone': false}");
        assertThatThrownBy(() -> feed(spark, index, "checkpoint", true))
            .hasMessageContaining("the driver dies");
        assertThat(served(server)).isEqualTo("[2,3,7,1] [\"built\",\"built\",\"new\",\"moved\"]");

        Path ids = Files.writeString(folder.resolve("ids.txt"), "7\n");
        Run.octex("delete", "--index", index, "--ids", ids).succeeded();
        send("b", "{'id': 2, 'gone': true}");
        feed(spark, index, "checkpoint", false);
        assertThat(reports).map(UpsertReport::repeated).containsExactly(false, true, false);
        assertThat(served(server)).isEqualTo("[3,1] [\"built\",\"moved\"]");

        // A new checkpoint numbers its batches from 0 again, and those are no repeats.
        feed(spark, index, "another", false);
        assertThat(served(server)).isEqualTo("[3,7,1] [\"built\",\"new\",\"moved\"]");

        // Spark replays a batch's files, and these have another row by then.
        send("c", "{'id': 3, 'gone': true}");
        assertThatThrownBy(() -> feed(spark, index, "another", true)).hasMessageContaining("dies");
        send("c", "{'id': 7, 'gone': true}");
        feed(spark, index, "another", false);
        assertThat(served(server)).isEqualTo("[1] [\"moved\"]");

        DatasetUpdater strict = new DatasetUpdater(spark, index.toString(), UpsertOptions.DEFAULTS);
        assertThatThrownBy(
                () -> strict.upsert(spark.sql("select 5 id, array(1, 2, 3) vector, '' text")))
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("the Dataset, id 5");
        assertThat(strict.upsert(spark.read().schema(SCHEMA).json(folder + "/in").limit(0)).rows())
            .isZero();
      }
    }
  }

  private void send(String name, String... lines) throws IOException {
    Path file = Files.createDirectories(folder.resolve("in")).resolve(name + ".json");
    Files.writeString(file, String.join("\n", lines).replace('\'', '"'));
  }

  /** Runs a new query over all that was sent. A dying one fails before Spark records its batch. */
  private void feed(SparkSession spark, Path index, String checkpoint, boolean dying)
      throws Exception {
    DatasetUpdater updater =
        new DatasetUpdater(
            spark, index.toString(), UpsertOptions.DEFAULTS.withDeleteColumn("gone"));
    StreamingQuery query =
        spark
            .readStream()
            .schema(SCHEMA)
            .json(folder + "/in")
            .writeStream()
            .option("checkpointLocation", folder.resolve(checkpoint).toString())
            .foreachBatch(
                (batch, number) -> {
                  reports.add(updater.upsert(batch, number));
                  if (dying) {
                    throw new IOException("the driver dies");
                  }
                })
            .start();
    try {
      query.processAllAvailable();
    } finally {
      query.stop();
    }
  }

  private static String served(TestServer server) throws IOException {
    server.index.refresh();
    JsonNode hits =
        server
            .ask(Client.search("{'vector': [0, 0], 'k': 10, 'select': ['text']}"))
            .json()
            .at("/results/0");
    return hits.get("ids") + " " + hits.at("/columns/text");
  }
}

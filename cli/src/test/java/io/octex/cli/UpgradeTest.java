package io.octex.cli;

import static io.octex.cli.Run.octex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Hits;
import io.octex.runtime.OctexIndex;
import io.octex.server.Client;
import io.octex.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This release's commands take over the frozen indexes, which earlier releases wrote. */
class UpgradeTest {
  private static final Path FROZEN = Path.of("../query-runtime/src/test/resources");

  /** The columns of the frozen inputs, which have every type. */
  private static final String COLUMNS =
      "tenant,size,flag,i16,i32,i64,u8,u16,u32,u64,f32,f64,price,wide,day,at,at9,local,local9,tags,codes,masks";

  @TempDir Path folder;

  @Test
  void anIndexOfFormat1IsUpsertedReplacedAndRolledBackToUnderAServer() throws IOException {
    Path index = copy("format-1/l2-bytes");
    Map<Long, float[]> old = rowsOf(index.resolve("builds/a1/shard-000/part-00000.arrow"));
    old.putAll(rowsOf(index.resolve("builds/a1/shard-001/part-00001.arrow")));
    // The index has one delete, of this id.
    Map<Long, float[]> expected = new HashMap<>(old);
    assertThat(expected.remove(-53L)).isNotNull();
    assertThat(expected).hasSize(759);

    try (TestServer server = TestServer.of(index)) {
      checkServed(server, "a1", expected);

      Map<Long, float[]> upserted = Map.of(647L, constant(10), 5000L, constant(20));
      Path gone = Files.writeString(folder.resolve("gone.txt"), "52\n");
      octex(
              "upsert",
              "--index",
              index,
              "--label",
              "l2-bytes",
              "--input",
              write(upserted),
              "--delete-ids",
              gone)
          .succeeded();
      expected.putAll(upserted);
      assertThat(expected.remove(52L)).isNotNull();
      checkServed(server, "a1", expected);

      // The input has taken over two of the three changes, still has the deleted id, and has a new
      // one.
      Map<Long, float[]> input = new HashMap<>(old);
      input.remove(52L);
      input.putAll(Map.of(647L, constant(10), 6000L, constant(30)));
      JsonNode built =
          build(
              index, write(input), "--label", "l2-bytes", "--input-as-of", "2000-01-01T00:00:00Z");
      assertThat(upserts(built)).containsExactly(2, 1);
      assertThat(live(index).manifest().format()).isEqualTo(Manifest.FORMAT);
      expected.put(6000L, constant(30));
      checkServed(server, built.get("build").asText(), expected);

      octex("prune", "--index", index).succeeded();
      octex("rollback", "--index", index).succeeded();
      expected.remove(6000L);
      checkServed(server, "a1", expected);
      assertThat(server.index.status().pending().rows()).isEqualTo(2);
    }
    octex("verify", "--index", index).succeeded();
  }

  @Test
  void anIndexOfFormat2IsUpsertedReplacedAndRolledBackToUnderAServer() throws IOException {
    Path index = copy("format-2/l2-columns");
    Path input = FROZEN.resolve("format-2/l2-columns-next.parquet");
    try (TestServer server = TestServer.of(index)) {
      JsonNode frozen = allRows(server);

      octex("upsert", "--index", index, "--input", input).succeeded();
      JsonNode upserted = allRows(server);
      assertThat(upserted.get("results")).isNotEqualTo(frozen.get("results"));

      JsonNode built = build(index, input, "--columns", COLUMNS, "--input-as-of", "start");
      assertThat(live(index).manifest().format()).isEqualTo(Manifest.FORMAT);
      assertThat(allRows(server).get("build")).isEqualTo(built.get("build"));

      octex("prune", "--index", index).succeeded();
      octex("rollback", "--index", index).succeeded();
      assertThat(allRows(server)).isEqualTo(upserted);
    }
    octex("verify", "--index", index).succeeded();
  }

  /** The frozen index has a held build of another model, with early upserts for all ids but one. */
  @Test
  void anIndexOfFormat3FinishesItsChangeOfModel() throws IOException {
    Path index = copy("format-3/l2-history");
    Object[] promote = {"promote", "--index", index, "--build", "071c84666e6ec9ff"};
    Path row =
        Files.writeString(
            folder.resolve("row.jsonl"), "{\"id\": \"r5\", \"vector\": [1, 2, 3, 4], \"size\": 1}");
    assertThat(octex(promote).status()).isEqualTo(2);

    octex("upsert", "--index", index, "--label", "model-b", "--input", row).succeeded();
    try (Stream<Path> files = Files.list(index.resolve("changes"))) {
      Path last =
          files
              .filter(file -> file.toString().endsWith(".json"))
              .max(Path::compareTo)
              .orElseThrow();
      assertThat(last).content().as("release 0.2 must not merge it").contains("\"format\" : 3");
    }
    octex(promote).succeeded();
    octex("prune", "--index", index, "--keep", 1).succeeded();

    octex("verify", "--index", index).succeeded();
    try (OctexIndex opened = OctexIndex.open(index.toString())) {
      Hits hits = opened.search(new float[] {1, 2, 3, 4}, 100).hits();
      assertThat(opened.status().pending().rows()).isEqualTo(3);
      assertThat(hits.idText(0, 0)).isEqualTo("r5");
      assertThat(hits.count(0)).as("twelve ids, of which one is deleted").isEqualTo(11);
    }
  }

  /** The time is older than every upsert, so only an equal row settles one. */
  @Test
  void aBuildSettlesTheFrozenUpsertsThatItsInputEquals() throws IOException {
    JsonNode built =
        build(
            copy("format-2/l2-columns"),
            FROZEN.resolve("format-2/l2-columns-next.parquet"),
            "--columns",
            COLUMNS,
            "--input-as-of",
            "2000-01-01T00:00:00Z");

    assertThat(upserts(built)).containsExactly(12, 1);
  }

  /** With another digest, the delete of positions would not apply, and the build would be held. */
  @Test
  void aFrozenInputKeepsItsDigest() throws IOException {
    Path index = copy("format-2/l2-positions");
    Version frozen = live(index);

    JsonNode built =
        build(index, FROZEN.resolve("format-2/l2-positions.parquet"), "--columns", COLUMNS);

    assertThat(live(index).manifest().build()).isNotEqualTo(frozen.manifest().build());
    assertThat(live(index).manifest().inputDigest()).isEqualTo(frozen.manifest().inputDigest());
    assertThat(built.get("hiddenRows").asInt()).isEqualTo(2);
  }

  private static JsonNode allRows(TestServer server) throws IOException {
    assertThat(server.index.refresh().failure()).isNull();
    JsonNode answer =
        server
            .ask(Client.search("{'vector': [1, 2, 3, 4], 'k': 100, 'recall': 1, 'select': '*'}"))
            .json();
    assertThat(answer.at("/results/0/columns/tenant").size()).isGreaterThan(20);
    return answer;
  }

  /** Exact search must find every row at its distance, and a default one the nearest. */
  private static void checkServed(TestServer server, String build, Map<Long, float[]> rows)
      throws IOException {
    server.index.refresh();
    float[] query = rows.get(647L);
    String search = "{'vector': " + Arrays.toString(query);
    JsonNode answer = server.ask(Client.search(search + ", 'k': 1000, 'recall': 1}")).json();
    JsonNode hits = answer.at("/results/0");

    assertThat(answer.get("build").asText()).isEqualTo(build);
    assertThat(hits.get("ids"))
        .map(JsonNode::asLong)
        .containsExactlyInAnyOrderElementsOf(rows.keySet());
    assertThat(hits.get("distances"))
        .map(JsonNode::asDouble)
        .isSorted()
        .isEqualTo(
            IntStream.range(0, rows.size())
                .mapToObj(rank -> distance(query, rows.get(hits.get("ids").get(rank).asLong())))
                .toList());
    assertThat(
            server.ask(Client.search(search + ", 'k': 1}")).json().at("/results/0/ids/0").asLong())
        .isEqualTo(647);
  }

  /** Reads a part of format 1 with Arrow alone. Its bytes are the input's values, unscaled. */
  private static Map<Long, float[]> rowsOf(Path part) throws IOException {
    Map<Long, float[]> rows = new HashMap<>();
    try (RootAllocator allocator = new RootAllocator();
        ArrowFileReader reader = new ArrowFileReader(Files.newByteChannel(part), allocator)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        for (int row = 0; row < batch.getRowCount(); row++) {
          List<?> bytes = (List<?>) batch.getVector("vector").getObject(row);
          float[] vector = new float[bytes.size()];
          for (int i = 0; i < vector.length; i++) {
            vector[i] = Byte.toUnsignedInt((Byte) bytes.get(i));
          }
          ((List<?>) batch.getVector("ids").getObject(row))
              .forEach(id -> rows.put((Long) id, vector));
        }
      }
    }
    return rows;
  }

  private static double distance(float[] left, float[] right) {
    return IntStream.range(0, left.length).mapToDouble(i -> Math.pow(left[i] - right[i], 2)).sum();
  }

  private static float[] constant(float value) {
    float[] vector = new float[72];
    Arrays.fill(vector, value);
    return vector;
  }

  private Path copy(String name) throws IOException {
    Path index = folder.resolve("index");
    FileUtils.copyDirectory(FROZEN.resolve(name).toFile(), index.toFile());
    return index;
  }

  private Path write(Map<Long, float[]> rows) throws IOException {
    return Files.writeString(
        folder.resolve("rows.jsonl"),
        rows.entrySet().stream()
            .map(
                row ->
                    "{\"id\": "
                        + row.getKey()
                        + ", \"vector\": "
                        + Arrays.toString(row.getValue())
                        + "}\n")
            .collect(Collectors.joining()));
  }

  private static JsonNode build(Path index, Path input, String... more) throws IOException {
    Object[] fixed = {"build", "--index", index, "--input", input};
    String[] quick = "--engine cpu --copies 1 --passes 0 --json".split(" ", -1);
    return octex(Stream.of(fixed, quick, more).flatMap(Arrays::stream).toArray())
        .succeeded()
        .json();
  }

  /** How many a build has settled, and how many remain. */
  private static List<Integer> upserts(JsonNode built) {
    return List.of(built.at("/upserts/settled").asInt(), built.at("/upserts/remaining").asInt());
  }

  private static Version live(Path index) throws IOException {
    return Version.live(new Storage(index.toString(), new Configuration()));
  }
}

package io.octex.cli;

import static io.octex.cli.Run.octex;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.format.IndexException;
import io.octex.runtime.Answer;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts from the command line, and what the other commands make of them. */
class UpsertTest {
  private static final int ROWS = 20;

  @TempDir static Path shared;

  @TempDir Path folder;
  private Path index;

  @BeforeAll
  static void buildIndex() throws IOException {
    build(shared.resolve("index"), lake(shared, Map.of())).succeeded();
  }

  @BeforeEach
  void copyIndex() throws IOException {
    index = folder.resolve("index");
    FileUtils.copyDirectory(shared.resolve("index").toFile(), index.toFile());
  }

  @Test
  void aBuildSettlesWhatItsInputHasTakenOver() throws IOException {
    octex(
        "delete", "--index", index, "--ids", Files.writeString(folder.resolve("ids.txt"), "1\n4"));
    upsert("1,\"[100,0]\",100", "2,\"[200,0]\",200").succeeded();
    Path gone = Files.writeString(folder.resolve("gone.txt"), "3\n");
    String time =
        octex("upsert", "--index", index, "--label", "v1", "--delete-ids", gone, "--json")
            .json()
            .get("time")
            .asText();
    Map<String, Long> upserted = prices();
    assertThat(upserted).containsAllEntriesOf(Map.of("1", 100L, "2", 200L)).doesNotContainKey("3");
    Path lagging = lake(folder, Map.of(1, 100, 2, 250));

    Run held = build(index, lagging);
    held.failed(3, "2 upsert(s), such as that of id 2", "--input-as-of");
    assertThat(upserts(held)).containsExactly(1, 2);
    assertThat(held.json().get("hiddenRows").asInt()).isOne();
    octex("promote", "--index", index, "--build", held.json().get("build").asText()).succeeded();
    assertThat(prices()).isEqualTo(upserted);

    build(index, lagging, "--input-as-of", "start-6h").succeeded();
    assertThat(prices()).isEqualTo(upserted);

    Run unchanged = build(index, lagging, "--input-as-of", time).succeeded();
    assertThat(unchanged.json().get("outcome").asText()).isEqualTo("unchanged");
    assertThat(upserts(unchanged)).containsExactly(1, 1);
    assertThat(held.json().at("/upserts/overwritten").asInt()).isZero();
    assertThat(unchanged.json().at("/upserts/overwritten").asInt()).isOne();
    assertThat(prices()).containsEntry("2", 250L).doesNotContainKey("3");
    assertThat(octex("inspect", "--index", index).out())
        .contains("0 upserted row(s) and 1 deleted id(s), of at most 1,000,000; the oldest is 0 h");

    assertThat(octex("rollback", "--index", index).out()).contains("2 upserted row(s)");
    assertThat(prices()).isEqualTo(upserted);
  }

  @Test
  void anInputThatLacksManyUpsertedRowsIsHeldEvenIfUnchanged() throws IOException {
    String rows =
        IntStream.range(100, 160)
            .mapToObj(id -> id + ",\"[" + id + ",0]\",1")
            .collect(Collectors.joining("\n"));
    upsert(rows).succeeded();
    Path gone = Files.writeString(folder.resolve("gone.txt"), "100\n");
    octex("delete", "--index", index, "--ids", gone).succeeded();

    Run held = build(index, lake(folder, Map.of()), "--input-as-of", "start");

    held.failed(3, "drops 59 upserted rows");
    assertThat(prices()).hasSize(ROWS + 59);
    octex("promote", "--index", index, "--build", held.json().get("build").asText()).succeeded();
    assertThat(prices()).hasSize(ROWS);
  }

  @Test
  void noOlderRowStandsInForAnUpsertOfAnotherModel() throws IOException {
    upsert("1,\"[100,0]\",100", "2,\"[200,0]\",200").succeeded();
    Run held = buildAs("v2", index, lake(folder, Map.of()));
    held.failed(3, "its label is 'v2'");
    assertThat(held.json().at("/upserts/losses/0").asText())
        .contains("2 upsert(s), such as that of id 1", "left behind", "label 'v1'");
    String build = held.json().get("build").asText();

    // A service writes one batch for both models, and then adds a row for the new one alone.
    upsertAs("v1", "3,\"[300,0]\",300", "--writer", "feed", "--batch", "1").succeeded();
    upsertAs("v2", "3,\"[0,300]\",300", "--writer", "feed", "--batch", "1").succeeded();
    assertThat(upsertAs("v2", "2,\"[0,200]\",200").out()).contains("not live yet");
    upsertAs("v3", "2,\"[0,200]\",200").failed(2, "label is 'v3'");
    assertThat(prices()).containsAllEntriesOf(Map.of("1", 100L, "2", 200L, "3", 300L));

    octex("promote", "--index", index, "--build", build)
        .failed(2, "hide 1 id(s): 1;", "--leave-behind");
    assertThat(prices()).containsEntry("1", 100L);
    assertThat(octex("promote", "--index", index, "--build", build, "--leave-behind").out())
        .contains("1 id(s): 1;");
    assertThat(prices()).doesNotContainKey("1").containsAllEntriesOf(Map.of("2", 200L, "3", 300L));
    assertThat(octex("inspect", "--index", index, "--json").json().at("/pending/leftBehindIds"))
        .hasToString("[\"1\"]");
    upsert("1,\"[100,0]\",100")
        .failed(2, "label is 'v1', but the live version's is 'v2'", "--label");

    upsertAs("v2", "4,\"[0,400]\",400").succeeded();
    assertThat(octex("rollback", "--index", index).out()).contains("1 id(s): 4;");
    assertThat(prices()).doesNotContainKey("4").containsEntry("1", 100L);
    upsertAs("v2", "4,\"[0,400]\",400").failed(2, "the live version's is 'v1'");
    upsert("4,\"[400,0]\",400").succeeded();
    assertThat(prices()).containsEntry("4", 400L);
  }

  @Test
  void aZeroVectorIsReportedWhenTheMetricBecomesCosine() throws IOException {
    upsert("1,\"[0,0]\",100").succeeded();
    Path input = lake(folder, Map.of(0, 1));

    Run held = build(index, input, "--metric", "cosine", "--input-as-of", "2020-01-01T00:00:00Z");

    assertThat(held.json().at("/upserts/leftBehind").asInt()).isOne();
    String build = held.json().get("build").asText();
    octex("promote", "--index", index, "--build", build)
        .failed(2, "id(s): 1;", "zero under cosine");
    octex("promote", "--index", index, "--build", build, "--leave-behind").succeeded();
    try (OctexIndex open = OctexIndex.open(index.toString())) {
      assertThat(open.status().pending().leftBehind()).isOne();
    }
  }

  @Test
  void anUndoBringsAnUpsertedRowBackWhileABuildFromBeforeTheDeleteIsKept() throws IOException {
    upsert("1,\"[100,0]\",100").succeeded();
    octex("delete", "--index", index, "--ids", Files.writeString(folder.resolve("ids.txt"), "1\n"));
    build(index, lake(folder, Map.of(2, 22))).succeeded();

    octex("prune", "--index", index, "--keep", "7").succeeded();

    assertThat(octex("delete", "--index", index, "--clear", "--json").json().get("gone")).isEmpty();
    assertThat(prices()).containsEntry("1", 100L);
  }

  @Test
  void anUpsertNamesTheColumnsThatItIgnores() throws IOException {
    Path file =
        Files.writeString(folder.resolve("wide.csv"), "id,v,PRICE,colour\n1,\"[1,0]\",5,red\n");
    Run upsert = octex("upsert", "--index", index, "--input", file, "--label", "v1").succeeded();
    assertThat(upsert.out()).containsPattern("ignored +colour, which the index does not store");
  }

  @Test
  void pruneErasesADeletedRowForGood() throws IOException {
    upsert("1,\"[100,0]\",123456789", "50,\"[5,5]\",5").succeeded();
    Path ids = Files.writeString(folder.resolve("ids.txt"), "1\n50\n51\n");
    assertThat(
            octex("delete", "--index", index, "--ids", ids, "--json").json().get("absent").asInt())
        .isOne();
    upsert("50,\"[6,6]\",6").succeeded();

    build(index, lake(folder, Map.of(2, 22)), "--input-as-of", "2020-01-01T00:00:00Z").succeeded();
    assertThat(octex("prune", "--index", index, "--keep", "1", "--dry-run").out())
        .contains("1 that are deleted");
    assertThat(logHolds(123456789)).isTrue();
    octex("prune", "--index", index, "--keep", "1").succeeded();

    assertThat(logHolds(123456789)).isFalse();
    assertThat(octex("delete", "--index", index, "--clear").out())
        .contains("to return for 2 id(s): 1, 51");
    assertThat(prices()).doesNotContainKey("1").containsEntry("50", 6L);
  }

  @ParameterizedTest
  @ValueSource(strings = {".json", "-keys.arrow", "-rows.arrow", "lost"})
  void damageIsFoundAndCanBeGivenUp(String file) throws IOException {
    upsert("1,\"[100,0]\",100").succeeded();
    List<Path> first = logFiles();
    upsert("2,\"[200,0]\",200").succeeded();
    octex("verify", "--index", index).succeeded();

    for (Path path : first) {
      if (file.equals("lost")) {
        Files.delete(path);
      } else if (path.toString().endsWith(file)) {
        Files.write(path, new byte[(int) Files.size(path)]);
      }
    }

    octex("verify", "--index", index).failed(1, "changes", file.equals("lost") ? "upsert 1" : file);
    assertThatThrownBy(this::prices).isInstanceOf(IndexException.class);
    assertThat(octex("prune", "--index", index, "--drop-damaged").out()).contains("upsert(s) 1");
    octex("verify", "--index", index).succeeded();
    assertThat(prices()).containsAllEntriesOf(Map.of("1", 1L, "2", 200L));
  }

  @Test
  void aMistakeGetsOneLineAndStoresNothing() throws IOException {
    upsert("1,\"[1,2,3]\",1").failed(2, "changes.csv", "dimension 3, but the index has 2");
    upsert("1,\"[1,2]\",1", "2,\"[1,NaN]\",1").failed(2, "changes.csv, id 2", "NaN");
    upsert("1,\"[1,2]\",1", "2,\"[1,2]\",cheap").failed(2, "changes.csv, id 2", "price");
    upsert("1,\"[1,2]\",1", "1,\"[1,3]\",1").failed(2, "id 1: the id is repeated");
    upsert("x,\"[1,2]\",1").failed(2, "id x: the index's ids are of type int64");
    upsertFile("id,vector\n1,\"[1,2]\"\n").failed(2, "price");
    upsertFile("vector,price\n\"[1,2]\",1\n").failed(2, "--id-column");
    octex("upsert", "--index", folder.resolve("typo"), "--input", "x").failed(2, "no index at");
    build(index, folder, "--input-as-of", "2027-01-31T02:00").failed(2, "with its zone");
    build(index, folder, "--input-as-of", Instant.now().plusSeconds(3600).toString())
        .failed(2, "--input-as-of", "in the future");

    assertThat(index.resolve("changes")).doesNotExist();
    assertThat(folder.resolve("typo")).doesNotExist();
  }

  @Test
  void idsInCsvStayAsWrittenForAnIndexOfStrings() throws IOException {
    index = folder.resolve("versions");
    build(
            index,
            Files.writeString(
                folder.resolve("versions.csv"),
                "id,vector,price\nv1,\"[1,0]\",1\n2.0,\"[2,0]\",2\n"))
        .succeeded();

    upsert("2.0,\"[2,0]\",20").succeeded();
    upsert("3,\"[3,0]\",30", "3.10,\"[4,0]\",40").succeeded();

    assertThat(prices()).isEqualTo(Map.of("v1", 1L, "2.0", 20L, "3", 30L, "3.10", 40L));
  }

  private Run upsert(String... lines) throws IOException {
    return upsertFile("id,vector,price\n" + String.join("\n", lines));
  }

  private Run upsertAs(String label, String line, String... more) throws IOException {
    Path file = Files.writeString(folder.resolve("changes.csv"), "id,vector,price\n" + line);
    Object[] fixed = {"upsert", "--index", index, "--input", file, "--label", label};
    return octex(Stream.of(fixed, more).flatMap(Arrays::stream).toArray());
  }

  private Run upsertFile(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("changes.csv"), text);
    return octex("upsert", "--index", index, "--input", file, "--label", "v1");
  }

  /** A row's price is its id unless it is changed, and its vector's first value too. */
  private static Path lake(Path folder, Map<Integer, Integer> changed) throws IOException {
    return Files.write(
        folder.resolve("lake.jsonl"),
        IntStream.range(0, ROWS)
            .mapToObj(
                id ->
                    "{\"id\": %d, \"vector\": [%2$d, 0], \"price\": %2$d}"
                        .formatted(id, changed.getOrDefault(id, id)))
            .toList());
  }

  private static Run build(Path index, Path input, String... more) {
    return buildAs("v1", index, input, more);
  }

  private static Run buildAs(String label, Path index, Path input, String... more) {
    Object[] fixed = {"build", "--index", index, "--input", input, "--label", label};
    String[] quick = "--columns price --engine cpu --copies 1 --passes 0 --json".split(" ", -1);
    return octex(Stream.of(fixed, quick, more).flatMap(Arrays::stream).toArray());
  }

  /** How many a build has settled, and how many remain. */
  private static List<Integer> upserts(Run build) throws IOException {
    JsonNode upserts = build.json().get("upserts");
    return List.of(upserts.get("settled").asInt(), upserts.get("remaining").asInt());
  }

  private Map<String, Long> prices() throws IOException {
    try (OctexIndex open = OctexIndex.open(index.toString())) {
      Answer all =
          open.search(
              new float[][] {{0, 0}},
              SearchOptions.k(100).withRecall(1).withSelect(List.of("price")));
      return IntStream.range(0, all.hits().count(0))
          .boxed()
          .collect(
              Collectors.toMap(
                  rank -> all.hits().idText(0, rank), all.columns().get("price")::number));
    }
  }

  private List<Path> logFiles() throws IOException {
    try (Stream<Path> files = Files.list(index.resolve("changes"))) {
      return files.toList();
    }
  }

  private boolean logHolds(long price) throws IOException {
    byte[] bytes =
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(price).array();
    for (Path file : logFiles()) {
      if (Files.readString(file, ISO_8859_1).contains(new String(bytes, ISO_8859_1))) {
        return true;
      }
    }
    return false;
  }
}

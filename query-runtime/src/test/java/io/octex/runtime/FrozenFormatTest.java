package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.history.Version;
import io.octex.format.json.JsonFiles;
import io.octex.format.json.ManifestJson;
import io.octex.format.settle.LogDamage;
import io.octex.format.storage.Storage;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.Hits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.search.ResidentQueries;
import io.octex.runtime.segment.Segments;
import io.octex.runtime.tools.OfflineEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Indexes of formats 1 to 3, which every release must open. Never change or regenerate these files.
 * Exact hits must stay the same, and those of a walk may only get better. The command line's {@code
 * UpgradeTest} runs new builds over the same indexes.
 */
class FrozenFormatTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");
  private static final Path FORMAT_2 = Path.of("src/test/resources/format-2");
  private static final Path FORMAT_3 = Path.of("src/test/resources/format-3");
  private static final OpenOptions OPTIONS = OpenOptions.defaults().withAudits(false);
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The stored objects whose keys are data, so that they can take no new field. */
  private static final Set<String> MAPS = Set.of("left", "ahead", "columns");

  /**
   * Two of the recorded walks. Each has one kind of start, and a pool so small that it needs no
   * other. Each reranks no more rows than it returns, so the sketches alone choose its hits.
   */
  private static final Effort FROM_LANDMARKS = new Effort(0.1f, 0, 0, 0, 0, 0, 8, 5, 0, false);

  private static final Effort FROM_LISTS = new Effort(8, 2, 1, 8, 5);

  @TempDir Path copy;

  @ParameterizedTest
  @ValueSource(strings = {"l2-bytes", "cosine-floats", "ip-halves"})
  void format1GivesTheSameExactHitsAndNoWorseOthers(String name) throws IOException {
    try (OctexIndex index = OctexIndex.open(FORMAT_1.resolve(name).toString(), OPTIONS)) {
      Manifest manifest = Version.live(new Indexes(FORMAT_1.resolve(name)).storage()).calibrated();
      assertThat(manifest.searchesExactly()).isFalse();
      for (JsonNode expected : searches(FORMAT_1, name)) {
        double recall = expected.get("recall").asDouble();
        String[] hits = JSON.treeToValue(expected.get("hits"), String[].class);
        Answer answer = index.search(query(expected), SearchOptions.k(10).withRecall(recall));

        if (recall == 1) {
          assertThat(Indexes.hits(answer)).containsExactly(hits);
        }
        for (int rank = 0; rank < hits.length; rank++) {
          double then = Double.parseDouble(hits[rank].substring(hits[rank].lastIndexOf(' ')));
          assertThat(manifest.metric().isWithin(answer.hits().distance(0, rank), then))
              .as("%s against %s", Indexes.hits(answer), hits[rank])
              .isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, l2-bytes", "1, cosine-floats", "1, ip-halves", "2, ip-walks"})
  void anOlderFormatLearnsItsEffortToo(int format, String name) throws IOException {
    Path frozen = format == 1 ? FORMAT_1 : FORMAT_2;
    float[] like = query(searches(frozen, name).get(0))[0];
    Random random = new Random(1);
    float[][] queries =
        Vectors.map(
            Stream.generate(() -> like).limit(400).toArray(float[][]::new),
            x -> x * (1 + random.nextGaussian()));
    assertThat(Version.live(new Indexes(frozen.resolve(name)).storage()).faults()).isEmpty();

    try (OctexIndex index = OctexIndex.open(frozen.resolve(name).toString())) {
      SearchOptions options = SearchOptions.k(10).withRecall(0.95);
      List<String> exact = Indexes.hits(index.search(queries, options.withRecall(1)));
      List<String> found = Indexes.hits(index.search(queries, options));

      assertThat(index.status().auditing().results())
          .singleElement()
          .matches(audit -> audit.queries() >= 400 && audit.recall() >= 0.95);
      assertThat(found.stream().filter(new HashSet<>(exact)::contains).count())
          .isGreaterThanOrEqualTo(exact.size() * 95L / 100);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2, l2-columns",
    "2, cosine-strings",
    "2, ip-walks",
    "2, l2-positions",
    "3, cosine-halves",
    "3, ip-coarse",
    "3, l2-bytes",
    "3, l2-history"
  })
  void theHitsAndColumnsAreThoseThatFollowFromTheInputs(int format, String name)
      throws IOException {
    Path frozen = format == 2 ? FORMAT_2 : FORMAT_3;
    Version live = Version.live(new Indexes(frozen.resolve(name)).storage());

    assertThat(live.manifest().format()).isEqualTo(format);
    assertThat(live.faults()).isEmpty();
    assertThat(LogDamage.faults(live)).isEmpty();
    checkExactHits(frozen.resolve(name), frozen, name);
  }

  /** So few rows are scanned by a search, which would leave their graph unread. */
  @Test
  void format2WalksWithItsStoredCalibration() throws IOException {
    Version version = Version.live(new Indexes(FORMAT_2.resolve("ip-walks")).storage());
    Calibration stored = version.calibrated().calibration();
    List<float[]> queries = new ArrayList<>();
    for (JsonNode search : searches(FORMAT_2, "ip-walks")) {
      queries.add(query(search)[0]);
    }

    try (OfflineEngines engines = new OfflineEngines(OPTIONS);
        Segments loaded = engines.load(version);
        ResidentQueries resident = new ResidentQueries(loaded.shards(), queries)) {
      Hits exact = resident.hits(Effort.EXACT, 10);
      Hits walked =
          resident.hits(
              stored.point(version.manifest().targetRecall(), 10).orElseThrow().effort(), 10);

      assertThat(stored.source()).isEqualTo(Calibration.Source.QUERIES);
      assertThat(resident.work().expansions()).isPositive();
      assertThat(
              IntStream.range(0, walked.total())
                  .filter(at -> walked.distance(at / 10, at % 10) >= exact.distance(at / 10, 9))
                  .count())
          .isGreaterThanOrEqualTo(9L * queries.size());
    }
  }

  @ParameterizedTest
  @CsvSource({"cosine-halves, FLOAT16, 4", "ip-coarse, FLOAT32, 2", "l2-bytes, UINT8, 8"})
  void format3WalksToHitsThatAreNoWorse(String name, ElementType type, int searchedBits)
      throws IOException {
    Version version = Version.live(new Indexes(FORMAT_3.resolve(name)).storage());
    Effort stored =
        version.calibrated().calibration().points().stream()
            .map(Calibration.Point::effort)
            .filter(Effort::usesLandmarks)
            .findFirst()
            .orElseThrow();
    assertThat(version.manifest().elementType()).isEqualTo(type);
    assertThat(version.manifest().settings().searchedBits()).isEqualTo(searchedBits);

    try (OfflineEngines engines = new OfflineEngines(OPTIONS);
        Segments loaded = engines.load(version)) {
      for (JsonNode search : searches(FORMAT_3, name)) {
        checkWalk(loaded, search, "landmarks", FROM_LANDMARKS);
        checkWalk(loaded, search, "lists", FROM_LISTS);
        checkWalk(loaded, search, "stored", stored);
      }
    }
  }

  /** Hosts that run different releases must agree, or a merged answer has a row twice or never. */
  @ParameterizedTest
  @CsvSource({
    "l2-columns, 0, 7 11 102 103 106 107",
    "l2-columns, 1, 2 8 101 105",
    "cosine-strings, 0, early-0 neu-ß 🆕",
    "cosine-strings, 1, doc-0 early-2 new-1 new-2",
    "cosine-strings, 2, early-1"
  })
  void anUpsertedRowBelongsToTheSameShard(String name, int shard, String upserted)
      throws IOException {
    Path folder = FORMAT_2.resolve(name);
    int shards = Version.live(new Indexes(folder).storage()).manifest().shards().size();

    try (OctexIndex group =
        OctexIndex.open(folder.toString(), OPTIONS.withShardGroup(shard, shards))) {
      assertThat(ids(group.search(query(searches(FORMAT_2, name).get(0)), 100)))
          .contains(upserted.split(" ", -1));
    }
  }

  /** A stream that is restarted with a later release may repeat its last batch. */
  @Test
  void theLastBatchIsKnownByItsStoredDigest() throws IOException {
    copy("cosine-strings");
    IndexUpdater updater = new IndexUpdater(copy.toString());
    Upsert row =
        Upsert.of(List.of("new-0"), new float[][] {{1, 2, 3, 4, 5, 6}})
            .withColumn("lang", List.of("en"))
            .withColumn("vector", List.of(1))
            .withLabel("model-a")
            .withBatch("feed", 16);

    assertThat(updater.upsert(row.withDeletes(List.of("doc-2"))).repeated()).isTrue();
    assertThatThrownBy(() -> updater.upsert(row)).hasMessageContaining("with other ids");
  }

  @ParameterizedTest
  @ValueSource(strings = {"l2-columns", "ip-walks"})
  void fieldsThatALaterReleaseAddsAreIgnored(String name) throws IOException {
    copyAndEdit(name, ".json", json -> addFields("", json));

    checkExactHits(copy, FORMAT_2, name);
  }

  @ParameterizedTest
  @CsvSource({
    "l2-columns, commits/",
    "l2-columns, manifest.json",
    "l2-columns, settlements/",
    "l2-columns, changes/",
    "ip-walks, calibrations/"
  })
  void aFileOfALaterFormatIsRefused(String name, String kind) throws IOException {
    copyAndEdit(name, kind, json -> json.put("format", Manifest.FORMAT + 1));

    assertThatThrownBy(() -> OctexIndex.open(copy.toString(), OPTIONS))
        .isInstanceOf(IndexException.TooNew.class)
        .hasMessageContaining(kind);
  }

  @ParameterizedTest
  @CsvSource({"l2-columns, settlements/", "ip-walks, calibrations/"})
  void aFileOfAnotherBuildIsRefused(String name, String kind) throws IOException {
    copyAndEdit(name, kind, json -> json.put("build", "ff"));

    assertThatThrownBy(() -> OctexIndex.open(copy.toString(), OPTIONS))
        .hasMessageContainingAll(kind, "another build");
  }

  private static void checkExactHits(Path folder, Path frozen, String name) throws IOException {
    Map<String, OctexIndex> builds = new HashMap<>();
    try {
      for (JsonNode expected : searches(frozen, name)) {
        String build = expected.path("build").asText();
        if (!builds.containsKey(build)) {
          builds.put(
              build,
              OctexIndex.open(
                  folder.toString(), build.isEmpty() ? OPTIONS : OPTIONS.withBuild(build)));
        }
        checkExactHits(builds.get(build), lessOutdated(expected, name + build));
      }
    } finally {
      builds.values().forEach(OctexIndex::close);
    }
  }

  /**
   * The recorded hits have the older rows of ids whose last upsert was for another model. Those
   * must not be shown. Each search that has one returns all rows, so no other takes its place.
   */
  private static JsonNode lessOutdated(JsonNode search, String build) {
    List<String> outdated =
        Map.of(
                "cosine-strings",
                List.of("new-0", "doc-3"),
                "cosine-strings2693c70350499597",
                List.of("doc-0"))
            .getOrDefault(build, List.of());
    List<JsonNode> lists = new ArrayList<>(List.of(search.get("ids"), search.get("distances")));
    search.path("columns").forEach(lists::add);
    for (String id : outdated) {
      int rank = texts(search.get("ids")).indexOf(id);
      lists.forEach(list -> ((ArrayNode) list).remove(rank));
    }
    return search;
  }

  private static void checkExactHits(OctexIndex index, JsonNode expected) throws IOException {
    List<String> columns =
        expected.path("columns").properties().stream().map(Map.Entry::getKey).toList();
    Filter filter =
        expected.has("where") ? Filter.where(expected.get("where").asText()) : Filter.NONE;
    Answer answer =
        index.search(
            query(expected),
            SearchOptions.k(expected.get("k").asInt())
                .withRecall(1)
                .withFilter(filter)
                .withSelect(columns));

    assertThat(ids(answer)).as("%s", expected).isEqualTo(texts(expected.get("ids")));
    assertThat(
            IntStream.range(0, answer.hits().count(0))
                .mapToDouble(rank -> answer.hits().distance(0, rank))
                .toArray())
        .containsExactly(JSON.treeToValue(expected.get("distances"), double[].class), within(1e-5));
    for (String column : columns) {
      assertThat(
              answer.columns().get(column).asList().stream()
                  .map(value -> Objects.toString(value, null)))
          .as(column)
          .containsExactlyElementsOf(texts(expected.get("columns").get(column)));
    }
  }

  private static void checkWalk(Segments loaded, JsonNode search, String walk, Effort effort)
      throws IOException {
    double[] recorded = JSON.treeToValue(search.get("walks").get(walk), double[].class);
    try (ResidentQueries resident = new ResidentQueries(loaded.shards(), List.of(query(search)))) {
      Hits hits = resident.hits(effort, recorded.length);

      assertThat(resident.work().expansions()).isPositive();
      assertThat(hits.count(0)).isEqualTo(recorded.length);
      for (int rank = 0; rank < recorded.length; rank++) {
        double now = hits.distance(0, rank);
        assertThat(
                loaded.manifest().metric().isWithin(now, recorded[rank])
                    || Math.abs(now - recorded[rank]) < 1e-5)
            .as("%s at rank %d of the walk '%s' in %s", now, rank, walk, search)
            .isTrue();
      }
    }
  }

  private void copy(String name) throws IOException {
    Path frozen = FORMAT_2.resolve(name);
    try (Stream<Path> files = Files.walk(frozen)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(frozen.relativize(file)));
      }
    }
  }

  /** Edits the JSON files with these words in their paths, and puts the checksums right. */
  private void copyAndEdit(String name, String words, Consumer<ObjectNode> edit)
      throws IOException {
    copy(name);
    Storage storage = new Indexes(copy).storage();
    Map<String, StoredFile> written = new HashMap<>();
    // In this order, a manifest comes before the commits that hold its checksum.
    try (Stream<Path> files =
        Files.walk(copy).filter(file -> file.toString().endsWith(".json")).sorted()) {
      for (Path file : files.toList()) {
        String path = copy.relativize(file).toString();
        ObjectNode json = (ObjectNode) JSON.readTree(file.toFile());
        json.remove("crc32c");
        if (json.has("manifest")) {
          json.set("manifest", ManifestJson.write(written.get(json.at("/manifest/path").asText())));
        }
        if (path.contains(words)) {
          edit.accept(json);
        }
        written.put(path, JsonFiles.write(storage, path, json));
      }
    }
  }

  private static void addFields(String name, JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.properties().forEach(field -> addFields(field.getKey(), field.getValue()));
      if (!MAPS.contains(name)) {
        object.putArray("later").add(1);
      }
    } else {
      json.forEach(item -> addFields("", item));
    }
  }

  private static List<JsonNode> searches(Path frozen, String name) throws IOException {
    List<JsonNode> searches = new ArrayList<>();
    for (String line : Files.readAllLines(frozen.resolve(name + ".jsonl"))) {
      searches.add(JSON.readTree(line));
    }
    assertThat(searches).isNotEmpty();
    return searches;
  }

  private static float[][] query(JsonNode search) throws IOException {
    return new float[][] {JSON.treeToValue(search.get("query"), float[].class)};
  }

  private static List<String> texts(JsonNode array) {
    return IntStream.range(0, array.size()).mapToObj(i -> array.get(i).textValue()).toList();
  }

  private static List<String> ids(Answer answer) {
    return IntStream.range(0, answer.hits().count(0))
        .mapToObj(rank -> answer.hits().idText(0, rank))
        .toList();
  }
}

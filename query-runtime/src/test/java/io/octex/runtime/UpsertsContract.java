package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.deletes.Deletes;
import io.octex.format.history.Version;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * How an open index follows upserts, on either engine. Each row's column says which upsert wrote
 * it.
 */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class UpsertsContract {
  private static final int ROWS = 6000;
  private static final int DIMENSION = 64;
  private static final float[][] BUILT = Vectors.bytes(ROWS, DIMENSION, 1);
  private static final float[][] QUERIES = Vectors.bytes(100, DIMENSION, 2);
  private static final SearchOptions EXACT =
      SearchOptions.k(10).withRecall(1).withSelect(List.of("round"));

  private Path original;
  private Indexes indexes;
  private IndexUpdater updater;

  abstract EngineChoice engine();

  @BeforeAll
  void build(@TempDir Path folder) throws IOException {
    original = folder;
    store(new Indexes(folder), "0a", BUILT);
  }

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder.resolve("index"));
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, indexes.folder().resolve(original.relativize(file)));
      }
    }
    updater = new IndexUpdater(indexes.location());
  }

  @Test
  void newAndReplacedRowsGetTheRecallAndTheAuditsOfOthers() throws IOException {
    float[][] fresh = Vectors.bytes(600, DIMENSION, 3);
    float[][] all = Vectors.concat(Arrays.copyOf(BUILT, ROWS - 300), fresh);
    try (OctexIndex index = open(options())) {
      index.audit(Vectors.bytes(400, DIMENSION, 4), SearchOptions.k(20));
      upsert(1, ROWS - 300, fresh);

      Status status = index.refresh();

      assertThat(status.hiddenIds()).isEqualTo(300);
      assertThat(status.pending().rows()).isEqualTo(600);
      assertThat(status.pending().oldest()).isBeforeOrEqualTo(Instant.now());
      assertThat(status.shards()).containsExactly(0, 1);
      assertThat(status.auditing().results()).hasSize(1);
      assertThat(Vectors.recall(Metric.L2, all, QUERIES, index.search(QUERIES, 10).hits(), 10))
          .isGreaterThanOrEqualTo(0.985);
      assertThat(index.status().scannedQueries()).isLessThan(QUERIES.length / 4);
      assertThat(Vectors.recall(Metric.L2, all, QUERIES, index.search(QUERIES, EXACT).hits(), 10))
          .isOne();
      assertThat(index.audit(fresh, SearchOptions.k(10)).recall()).isGreaterThanOrEqualTo(0.99);
    }
  }

  @Test
  void aRowOutsideTheStoredTypeStaysExactAndIsFilteredAndFoundById() throws IOException {
    float[] outside = BUILT[5].clone();
    outside[0] = -1000.25f;
    try (OctexIndex index = open(options())) {
      SearchOptions changed = EXACT.withFilter(Filter.where("round > 0"));
      assertThat(rows(index.search(QUERIES, changed))).isEmpty();
      upsert(1, 5, outside, BUILT[9]);
      index.refresh();

      assertThat(index.vectorOf("5")).contains(outside);
      assertThat(Indexes.hits(index.searchByIds(new long[] {5}, changed)).get(0))
          .isEqualTo("5 at 0.0");
      assertThat(rows(index.searchByIds(new long[] {5}, changed.withExcludedIds(5))))
          .containsExactly("6 of 1");
      assertThat(rows(index.searchByIds(new long[] {9}, EXACT))).startsWith("9 of 0", "6 of 1");
      assertThat(
              rows(index.search(new float[][] {BUILT[5]}, EXACT.withFilter(Filter.allow(5, 6, 7)))))
          .containsExactlyInAnyOrder("5 of 1", "6 of 1", "7 of 0");
    }
  }

  @Test
  void deletesAndUndosReachUpsertedRowsAndNeverShowOlderOnes() throws IOException {
    try (OctexIndex index = open(options())) {
      upsert(1, 1, QUERIES[0], QUERIES[1]);
      assertThat(visible(index)).containsExactly("0 of 0", "1 of 1", "2 of 1");
      Deletes.Delete delete = delete(0, 1);
      assertThat(visible(index)).containsExactly("2 of 1");
      assertThat(index.vectorOf("1")).isEmpty();
      upsert(2, 0, QUERIES[2]);
      assertThat(visible(index)).containsExactly("0 of 2", "2 of 1");
      new Deletes(indexes.storage()).undo(delete);
      assertThat(visible(index)).containsExactly("0 of 2", "1 of 1", "2 of 1");
      updater.upsert(Upsert.EMPTY.withDeletes(0, 1, 2).withLabel("model"));
      assertThat(visible(index)).isEmpty();
    }
  }

  @Test
  void aDamagedLogIsReportedAndHoldsUpNoDelete() throws IOException {
    upsert(1, 1, QUERIES[0], QUERIES[1]);
    try (OctexIndex index = open(options())) {
      Set<Path> before = arrowFiles();
      upsert(2, 0, QUERIES[2]);
      for (Path file : arrowFiles()) {
        if (!before.contains(file)) {
          Files.write(file, new byte[(int) Files.size(file)]);
        }
      }
      delete(1);

      assertThat(visible(index)).containsExactly("0 of 0", "2 of 1");
      assertThat(index.status().failure()).contains("checksum");
      assertThatThrownBy(() -> open(options())).hasMessageContaining("checksum");
    }
  }

  @Test
  void upsertsOutlastASwapAndPinnedChangesStayAsTheyWere() throws IOException {
    upsert(1, 1, QUERIES[0]);
    PinnedChanges pinned = PinnedChanges.read(indexes.location(), "0a", new Configuration());
    try (OctexIndex following = open(options())) {
      upsert(2, 2, QUERIES[1]);
      delete(0);
      store(indexes, "0b", Arrays.copyOf(BUILT, 100));

      assertThat(visible(following)).containsExactly("1 of 1", "2 of 2");
      assertThat(following.status().version().build()).isEqualTo("0b");
    }
    try (OctexIndex staying = open(options().withChanges(pinned))) {
      assertThat(visible(staying)).containsExactly("0 of 0", "1 of 1", "2 of 0");
      assertThat(staying.search(QUERIES, 1).place()).isEqualTo(pinned.place());
    }
  }

  /** The rows are twins, which come in falling order of id and through merges of the log. */
  @Test
  void shardGroupsAtOnePlaceGiveTheHitsOfOneRuntime() throws IOException {
    try (OctexIndex first = open(options().withShardGroup(0, 2));
        OctexIndex second = open(options().withShardGroup(1, 2))) {
      for (int round = 1; round <= 20; round++) {
        upsert(round, 100 - round, BUILT[0]);
        first.refresh();
      }
      float[][] queries = {BUILT[0], BUILT[90]};
      assertThatThrownBy(() -> first.search(queries, EXACT).with(second.search(queries, EXACT)))
          .hasMessageContaining("ask again once all have refreshed");
      second.refresh();

      Answer merged =
          Answer.merge(List.of(second.search(queries, EXACT), first.search(queries, EXACT)));

      assertThat(rows(merged))
          .startsWith("0 of 0", "80 of 20", "81 of 19", "82 of 18")
          .doesNotContain("90 of 0");
      try (OctexIndex whole = open(options())) {
        assertThat(rows(merged)).isEqualTo(rows(whole.search(queries, EXACT)));
      }
    }
  }

  /** Those that follow the log have three flat segments, and a new reader has one. */
  @Test
  void hitsDoNotDependOnHowTheRowsCameToBeInSegments() throws IOException {
    float[][] twins =
        IntStream.range(0, 20_000).mapToObj(row -> QUERIES[row % 50]).toArray(float[][]::new);
    try (OctexIndex following = open(options())) {
      upsert(1, 30_000, twins);
      following.refresh();
      upsert(2, 28_000, Arrays.copyOf(twins, 2100));
      following.refresh();
      upsert(3, 27_990, Arrays.copyOf(twins, 20));
      delete(28_050);
      following.refresh();

      try (OctexIndex fresh = open(options())) {
        SearchOptions many = SearchOptions.k(60).withSelect(List.of("round"));
        for (SearchOptions search :
            List.of(
                many,
                many.withRecall(1),
                many.withRecall(1).withFilter(Filter.where("round != 2")))) {
          assertThat(rows(following.search(QUERIES, search)).subList(0, 50 * 60))
              .isEqualTo(rows(fresh.search(QUERIES, search)).subList(0, 50 * 60));
        }
        assertThat(rows(following.search(new float[][] {QUERIES[0]}, many)))
            .startsWith("27990 of 3", "28100 of 2")
            .endsWith("31000 of 1");
        assertThat(following.vectorOf("49999")).contains(QUERIES[49]);
      }
    }
  }

  @Test
  void shardGroupsThatKnowDifferentDeletesDoNotMerge() throws IOException {
    try (OctexIndex first = open(options().withShardGroup(0, 2));
        OctexIndex second = open(options().withShardGroup(1, 2))) {
      Supplier<Answer> merged = () -> first.search(BUILT[0], 1).with(second.search(BUILT[0], 1));
      Deletes.Delete delete = delete(0);
      first.refresh();
      assertThatThrownBy(merged::get).hasMessageContaining("once all have refreshed");
      second.refresh();
      assertThat(merged.get().hits().id(0, 0)).isNotZero();

      // Each now knows one delete, but not the same one.
      new Deletes(indexes.storage()).undo(delete);
      delete(1);
      first.refresh();
      assertThatThrownBy(merged::get).hasMessageContaining("once all have refreshed");
      second.refresh();
      assertThat(merged.get().hits().id(0, 0)).isZero();
    }
  }

  @Test
  void everySearchDuringRefreshesSeesOneWholeUpsert() throws Exception {
    SearchOptions three = EXACT.withFilter(Filter.allow(0, 1, 2).and(Filter.where("round >= 0")));
    try (OctexIndex index = open(options().withAudits(true))) {
      AtomicBoolean done = new AtomicBoolean();
      AtomicLong seen = new AtomicLong(-1);
      CompletableFuture<Void> searches =
          CompletableFuture.runAsync(
              () -> {
                while (!done.get()) {
                  List<Object> rounds =
                      index
                          .search(new float[][] {QUERIES[0]}, three)
                          .columns()
                          .get("round")
                          .asList();
                  assertThat(rounds).hasSize(3).containsOnly(rounds.get(0));
                  assertThat(seen.getAndSet((Long) rounds.get(0))).isLessThanOrEqualTo(seen.get());
                }
              });
      try {
        for (int round = 1; round <= 10; round++) {
          upsert(round, 0, Arrays.copyOfRange(QUERIES, round, round + 3));
          assertThat(index.refresh().failure()).isNull();
          while (seen.get() < round && !searches.isDone()) {
            Thread.sleep(1);
          }
        }
      } finally {
        done.set(true);
      }
      searches.get();
    }
  }

  private OpenOptions options() {
    return OpenOptions.defaults().withEngine(engine()).withRefresh(Duration.ZERO).withAudits(false);
  }

  private OctexIndex open(OpenOptions options) throws IOException {
    return OctexIndex.open(indexes.location(), options);
  }

  private void upsert(int round, long firstId, float[]... vectors) throws IOException {
    updater.upsert(
        Upsert.of(LongStream.range(firstId, firstId + vectors.length).toArray(), vectors)
            .withColumn("round", Collections.nCopies(vectors.length, round))
            .withLabel("model"));
  }

  private Deletes.Delete delete(long... ids) throws IOException {
    return new Deletes(indexes.storage())
        .add(Ids.of(IdType.INT64, ids), Version.live(indexes.storage()).manifest());
  }

  private Set<Path> arrowFiles() throws IOException {
    try (Stream<Path> files = Files.walk(indexes.folder())) {
      return files.filter(file -> file.toString().endsWith(".arrow")).collect(Collectors.toSet());
    }
  }

  /** What a refresh shows of the first three ids. */
  private static List<String> visible(OctexIndex index) {
    index.refresh();
    return rows(index.search(new float[][] {BUILT[0]}, EXACT.withFilter(Filter.allow(0, 1, 2))))
        .stream()
        .sorted()
        .toList();
  }

  /** Each hit's id and round. */
  private static List<String> rows(Answer answer) {
    List<String> hits = Indexes.hits(answer);
    return IntStream.range(0, hits.size())
        .mapToObj(
            hit ->
                hits.get(hit).replaceAll("at .*", "of " + answer.columns().get("round").get(hit)))
        .toList();
  }

  private static void store(Indexes target, String build, float[][] vectors) throws IOException {
    Values rounds = Values.of(ColumnType.INT32, Collections.nCopies(vectors.length, 0));
    target.store(
        build,
        "model",
        vectors,
        0,
        2,
        new ColumnBlock(List.of(new Column("round", ColumnType.INT32)), List.of(rounds)));
    target.promote(build);
  }
}

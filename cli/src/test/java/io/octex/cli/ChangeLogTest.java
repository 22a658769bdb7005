package io.octex.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.history.Lease;
import io.octex.format.history.Pruner;
import io.octex.format.history.Version;
import io.octex.format.history.VersionSwitch;
import io.octex.format.log.RowSchema;
import io.octex.format.settle.BuildStart;
import io.octex.format.settle.LeftBehind;
import io.octex.format.settle.LogPruner;
import io.octex.format.settle.SettleResult;
import io.octex.format.settle.Settling;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.format.upsert.DeleteWriter;
import io.octex.format.upsert.UpsertRequest;
import io.octex.format.upsert.UpsertWriter;
import io.octex.format.view.Target;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Rows;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.Upsert;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the model test does not reach: limits, other columns, lost files and rare overlaps. */
class ChangeLogTest {
  private static final Map<Long, Long> BUILT = new TreeMap<>(Map.of(1L, 10L, 2L, 20L));
  private static final OpenOptions BY_HAND =
      OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);

  @TempDir Path folder;
  private Storage storage;

  @BeforeEach
  void start() throws IOException {
    storage = new Storage(folder.resolve("index").toString(), FailingFileSystem.hadoop());
    build(BUILT, null);
  }

  @Test
  void aPruneEmptiesTheLogOnlyWhenNoBuildNeedsItAndAnOldReaderShowsNoOlderRow() throws IOException {
    upsert(1, 11);
    String old = Version.live(storage).manifest().build();
    try (OctexIndex pinned = OctexIndex.open(storage.location(), BY_HAND.withBuild(old))) {
      build(Map.of(1L, 11L), null);
      assertThat(LogPruner.prune(storage).settled()).isZero();
      new Pruner(storage, 1).prune();
      try (Lease unused = Lease.take(storage)) {
        assertThat(LogPruner.prune(storage).settled()).isZero();
      }

      assertThat(LogPruner.prune(storage).settled()).isOne();

      assertThat(pinned.refresh().failure()).contains(old, "missing");
      assertThat(TinyBuilds.search(pinned)).isEqualTo(Map.of(1L, 11L, 2L, 20L));
    }
    assertThat(LogPruner.prune(storage).settled()).isZero();
    assertThat(build(Map.of(1L, 12L), null).holds()).isEmpty();
    assertThat(rows()).isEqualTo(Map.of(1L, 12L));
  }

  @Test
  void aReaderWhoseBuildWasPrunedSwapsWithNoFailureLeft() throws IOException {
    upsert(1, 11);
    try (OctexIndex reader = OctexIndex.open(storage.location(), BY_HAND)) {
      build(Map.of(1L, 11L), null);
      new Pruner(storage, 1).prune();
      assertThat(LogPruner.prune(storage).settled()).isOne();

      assertThat(reader.refresh().failure()).isNull();
      assertThat(TinyBuilds.search(reader)).isEqualTo(Map.of(1L, 11L));
    }
  }

  @Test
  void anUpsertThatLandsAfterALaterOneWasSettledAndPrunedStaysOutdated() throws IOException {
    FailingFileSystem.holdNextEntry();
    assertThatThrownBy(() -> upsert(1, 11)).isInstanceOf(IOException.class);
    upsert(1, 12);
    build(Map.of(1L, 12L), null);
    new Pruner(storage, 1).prune();
    LogPruner.prune(storage);

    FailingFileSystem.landHeldEntry();

    assertThat(rows()).isEqualTo(Map.of(1L, 12L));
  }

  @Test
  void anUpsertOverridesADeleteAlsoOnceItIsSettledAndPruned() throws IOException {
    DeleteWriter.write(Version.live(storage), "the ids", Ids.of(IdType.INT64, new long[] {1, 2}));
    upsert(1, 11);
    build(Map.of(1L, 11L, 2L, 20L), null);
    new Pruner(storage, 1).prune();

    assertThat(LogPruner.prune(storage).settled()).isOne();

    assertThat(rows()).isEqualTo(Map.of(1L, 11L));
    build(Map.of(1L, 12L, 2L, 20L), null);
    assertThat(rows()).isEqualTo(Map.of(1L, 12L));
  }

  @Test
  void aDeleteThatAnUpsertHasEndedStaysEndedWhenAnUpsertDeletesTheId() throws IOException {
    delete(1);
    upsert(1, 11);
    new IndexUpdater(storage.location()).upsert(Upsert.EMPTY.withDeletes(1));
    LogPruner.prune(storage);
    assertThat(rows()).isEqualTo(Map.of(2L, 20L));

    build(Map.of(1L, 12L), Instant.MAX);
    assertThat(rows()).isEqualTo(Map.of(1L, 12L));

    new Pruner(storage, 1).prune();
    LogPruner.prune(storage);
    assertThat(rows()).isEqualTo(Map.of(1L, 12L));
  }

  @Test
  void anErasedRowStaysAwayFromAReaderThatSeesTheUndoAndFailsToReadTheLog() throws IOException {
    upsert(1, 11);
    Deletes.Delete delete = delete(1);
    build(Map.of(2L, 21L), Instant.EPOCH);
    new Pruner(storage, 1).prune();
    try (OctexIndex reader = openByHand()) {
      assertThat(LogPruner.prune(storage).erased()).isOne();
      new Deletes(storage).undo(delete);

      FailingFileSystem.failRead(0);
      String failure = reader.refresh().failure();
      FailingFileSystem.failRead(-1);

      assertThat(failure).contains("an injected fault");
      assertThat(TinyBuilds.search(reader)).isEqualTo(Map.of(2L, 21L));
    }
  }

  @Test
  void aReaderThatCannotLoadNewRowsHidesThoseThatTheyReplace() throws IOException {
    upsert(3, 30);
    try (OctexIndex reader = openByHand()) {
      String before = reader.status().pending().place();
      upsert(1, 11);
      new IndexUpdater(storage.location()).upsert(Upsert.EMPTY.withDeletes(3));
      Path rows = folder.resolve("index/changes").resolve(storage.list("changes").get(4).name());
      byte[] intact = Files.readAllBytes(rows);
      Files.write(rows, new byte[intact.length]);

      assertThat(reader.refresh().failure()).contains("-rows.arrow");
      assertThat(TinyBuilds.search(reader)).isEqualTo(Map.of(2L, 20L));
      assertThat(reader.status().pending().place()).isNotEqualTo(before);

      Files.write(rows, intact);
      assertThat(reader.refresh().failure()).isNull();
      assertThat(TinyBuilds.search(reader)).isEqualTo(Map.of(1L, 11L, 2L, 20L));
    }
  }

  @Test
  void aRestartedStreamStoresOnlyTheIdsThatItsLastBatchLacked() throws IOException {
    send(Map.of(1L, 11L, 3L, 31L), "first start");
    delete(3);
    upsert(1, 12);

    assertThat(send(Map.of(1L, 11L, 3L, 31L, 4L, 41L), "second start").rows()).isOne();

    assertThat(rows()).isEqualTo(Map.of(1L, 12L, 2L, 20L, 4L, 41L));
    assertThat(send(Map.of(3L, 31L, 4L, 41L), "third start").repeated()).isTrue();
    assertThatThrownBy(() -> send(Map.of(5L, 51L), "first start"))
        .hasMessageContaining("other ids");
  }

  @Test
  void aLostLogIsNeverTakenForAnEmptyOne() throws IOException {
    upsert(1, 11);
    build(BUILT, Instant.EPOCH);
    try (OctexIndex running = OctexIndex.open(storage.location(), BY_HAND)) {
      storage.delete("changes");

      assertThat(running.refresh().failure()).contains("the entry of upsert 1");
      assertThat(TinyBuilds.search(running)).containsEntry(1L, 11L);
      assertThatThrownBy(this::rows).hasMessageContaining("the entry of upsert 1");
      assertThatThrownBy(() -> upsert(2, 21)).hasMessageContaining("the entry of upsert 1");
    }
  }

  @Test
  void aBuildNoticesARollbackThatPutsUpsertsBackInForce() throws IOException {
    upsert(1, 11);
    build(Map.of(1L, 12L), Instant.MAX);
    Settling settling = Settling.begin(BuildStart.now(storage, null), TinyBuilds.TARGET);
    assertThat(settling.outdated()).isEmpty();

    VersionSwitch.rollBack(storage);

    assertThat(settling.outdated()).isPresent();
  }

  @Test
  void aColumnStaysTheSameInAnotherLetterCase() throws IOException {
    upsert(1, 11);
    upsert(2, 21);
    Column upper = new Column("NUMBER", ColumnType.INT64);
    Rows input = TinyBuilds.rows(new TreeMap<>(Map.of(1L, 11L, 2L, 21L)));
    ColumnBlock other =
        new ColumnBlock(List.of(upper), List.of(Values.of(upper.type(), List.of(11, 99))));

    SettleResult found = build("a", new Rows(input.ids(), input.vectors(), other), Instant.EPOCH);

    assertThat(found.settled()).isOne();
    assertThat(found.losses()).isEmpty();
    try (OctexIndex index = openByHand()) {
      SearchOptions options = SearchOptions.k(5).withSelect(List.of("NUMBER"));
      assertThat(index.search(new float[][] {{0, 0}}, options).columns().get("NUMBER").asList())
          .containsExactly(11L, 21L);
    }
  }

  @Test
  void aRowIsComparedByTheColumnsThatBothSidesHave() throws IOException {
    upsert(1, 11);
    upsert(2, 21);
    Column narrow = new Column("number", ColumnType.INT8);
    Column added = new Column("note", ColumnType.STRING);
    Rows input = TinyBuilds.rows(new TreeMap<>(Map.of(1L, 11L, 2L, 21L)));
    ColumnBlock other =
        new ColumnBlock(
            List.of(added, narrow),
            List.of(
                Values.of(added.type(), List.of("a", "b")),
                Values.of(narrow.type(), List.of(11, 99))));

    assertThat(build("d", new Rows(input.ids(), input.vectors(), ColumnBlock.NONE), null).settled())
        .isEqualTo(2);
    VersionSwitch.rollBack(storage);
    SettleResult found = build("a", new Rows(input.ids(), input.vectors(), other), Instant.EPOCH);

    assertThat(found.settled()).isOne();
    assertThat(found.losses().get(0)).contains("id 2", "without the column note string");
    try (OctexIndex index = OctexIndex.open(storage.location(), BY_HAND)) {
      Map<String, Values> columns =
          index
              .search(
                  new float[][] {{0, 0}}, SearchOptions.k(5).withSelect(List.of("note", "number")))
              .columns();
      assertThat(columns.get("note").asList()).containsExactly("a", null);
      assertThat(columns.get("number").asList()).containsExactly(11L, 21L);
    }
  }

  @Test
  void pastTheLimitOnlyPendingIdsMayChange() throws IOException {
    IndexUpdater updater = new IndexUpdater(storage.location(), FailingFileSystem.hadoop());
    updater.upsert(Upsert.EMPTY.withDeletes(LongStream.range(2, 1_000_002).toArray()));

    assertThatThrownBy(() -> updater.upsert(Upsert.EMPTY.withDeletes(1)))
        .hasMessageContaining("would pass the limit of 1,000,000; build the index");
    assertThat(updater.upsert(Upsert.EMPTY.withDeletes(2)).pending()).isEqualTo(1_000_000);
  }

  @Test
  void writersThatMergeAtOnceLoseNothingAndAReaderNeverGoesBack() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(3);
    Map<Long, Long> expected = new ConcurrentHashMap<>(BUILT);
    List<Future<Object>> writers = new ArrayList<>();
    for (long first : new long[] {100, 200, 300}) {
      writers.add(
          threads.submit(
              () -> {
                for (long id = first; id < first + 25; id++) {
                  upsert(id, id);
                  expected.put(id, id);
                }
                return null;
              }));
    }
    threads.shutdown();

    for (boolean last = false; !last; ) {
      last = threads.isTerminated();
      Map<Long, Long> stored = Map.copyOf(expected);
      assertThat(rows()).containsAllEntriesOf(stored);
    }
    for (Future<Object> writer : writers) {
      writer.get();
    }
    assertThat(LeftBehind.in(Version.live(storage)).pending().entries()).isLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"l2-bytes", "cosine-floats", "ip-halves"})
  void anIndexOfFormatOneTakesAnUpsert(String name) throws IOException {
    Path index = folder.resolve(name);
    FileUtils.copyDirectory(
        Path.of("../query-runtime/src/test/resources/format-1", name).toFile(), index.toFile());
    Manifest live = Version.live(new Storage(index.toString(), new Configuration())).manifest();
    float[][] far = Vectors.map(Vectors.embeddings(1, live.dimension(), 9), value -> 1000 * value);
    Upsert upsert = Upsert.of(List.of("987654321"), far).withLabel(live.label());
    IndexUpdater updater = new IndexUpdater(index.toString());

    updater.upsert(upsert);
    try (OctexIndex open = OctexIndex.open(index.toString(), BY_HAND)) {
      assertThat(open.search(far, 1).hits().idText(0, 0)).isEqualTo("987654321");
    }
  }

  private Deletes.Delete delete(long id) throws IOException {
    Ids ids = Ids.of(IdType.INT64, new long[] {id});
    return DeleteWriter.write(Version.live(storage), "the ids", ids).orElseThrow();
  }

  private UpsertWriter.Result send(Map<Long, Long> rows, String run) throws IOException {
    UpsertRequest.Batch batch = new UpsertRequest.Batch("feed", 7, run);
    return new UpsertWriter(storage)
        .write(new UpsertRequest("rows", "", TinyBuilds.rows(rows), new Ids(IdType.INT64), batch));
  }

  private OctexIndex openByHand() throws IOException {
    return OctexIndex.open(storage.location(), BY_HAND.withHadoop(FailingFileSystem.hadoop()));
  }

  private void upsert(long id, long row) throws IOException {
    new UpsertWriter(storage)
        .write(
            new UpsertRequest(
                "rows", "", TinyBuilds.rows(Map.of(id, row)), new Ids(IdType.INT64), null));
  }

  private SettleResult build(Map<Long, Long> rows, Instant asOf) throws IOException {
    return build(TinyBuilds.files(storage, rows).build(), TinyBuilds.rows(rows), asOf);
  }

  private SettleResult build(String id, Rows input, Instant asOf) throws IOException {
    BuildFiles files = new BuildFiles(storage, id);
    Target target =
        new Target(new RowSchema("", 2, input.columns().columns()), IdType.INT64, false);
    Settling settling = Settling.begin(BuildStart.now(storage, asOf), target);
    SettleResult found = settling.finish(List.of(settling.check().compare(input)), files);
    TinyBuilds.store(files, input);
    VersionSwitch.promote(storage, id);
    return found;
  }

  private Map<Long, Long> rows() throws IOException {
    try (OctexIndex index = openByHand()) {
      return TinyBuilds.search(index);
    }
  }
}

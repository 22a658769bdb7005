package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.octex.format.Manifest;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.refresh.LiveIndex;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where an open index keeps its columns, and for how long. */
class ColumnMemoryTest {
  private static final int TEXT_BYTES = 2048;
  private static final float[][] QUERY = Vectors.embeddings(1, 4, 2);
  private static final OpenOptions OPTIONS =
      OpenOptions.defaults()
          .withEngine(EngineChoice.CPU)
          .withRefresh(Duration.ZERO)
          .withAudits(false);
  private static final SearchOptions TEXT =
      SearchOptions.k(1)
          .withSelect(List.of("text"))
          .withFilter(Filter.where("text = :text").bind("text", text(7)));

  @TempDir Path folder;

  @Test
  void longTextStaysOffTheHeapEvenWhereItIsFiltered() throws IOException {
    int rows = 20_000;
    publish("0a", rows);
    long before = liveHeap();

    try (OctexIndex index = OctexIndex.open(folder.toString(), OPTIONS.withThreads(1))) {
      assertThat(index.search(QUERY, TEXT).columns().get("text").asList()).containsExactly(text(7));
      assertThat(liveHeap() - before).isLessThan(rows * TEXT_BYTES / 8);
    }
  }

  @Test
  void soDoesThatOfUpsertedRows() throws IOException {
    int rows = 20_000;
    publish("0a", 1);
    new IndexUpdater(folder.toString())
        .upsert(
            Upsert.of(
                    LongStream.range(0, rows).toArray(),
                    Collections.nCopies(rows, QUERY[0]).toArray(float[][]::new))
                .withColumn(
                    "text", IntStream.range(0, rows).mapToObj(ColumnMemoryTest::text).toList()));
    long before = liveHeap();

    try (OctexIndex index = OctexIndex.open(folder.toString(), OPTIONS.withThreads(1))) {
      assertThat(index.search(QUERY, TEXT).columns().get("text").asList()).containsExactly(text(7));
      assertThat(liveHeap() - before).isLessThan(rows * 150L);
    }
  }

  @Test
  void valuesOutliveTheirFilesAndDamagedOnesAreRefused() throws IOException {
    Path file =
        folder.resolve(publish("0a", 10).shards().get(0).parts().get(0).column("text").path());
    try (OctexIndex index = OctexIndex.open(folder.toString(), OPTIONS)) {
      Files.writeString(
          file,
          Files.readString(file, StandardCharsets.ISO_8859_1).replace("7xx", "7xy"),
          StandardCharsets.ISO_8859_1);
      assertThatThrownBy(() -> OctexIndex.open(folder.toString(), OPTIONS))
          .hasMessageContaining("checksum");
      Files.delete(file);

      assertThat(index.search(QUERY, TEXT).columns().get("text").text(0)).isEqualTo(text(7));
    }
  }

  @Test
  void aVersionWithoutTheColumnRefusesItsFilter() throws IOException {
    publish("0a", 10);
    try (OctexIndex index = OctexIndex.open(folder.toString(), OPTIONS)) {
      assertThat(index.search(QUERY, TEXT).hits().id(0, 0)).isEqualTo(7);
      new Indexes(folder).store("0b", Vectors.embeddings(10, 4, 1), 0, 1);
      new Indexes(folder).promote("0b");
      index.refresh();

      assertThatThrownBy(() -> index.search(QUERY, TEXT.withSelect(List.of())))
          .hasMessageContaining("unknown column 'text'; the index has no columns");
    }
  }

  @Test
  void aNewVersionOrUpsertComesWithTheRanksInUseAndFreesTheOldFiles() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
    long others = openScratchFiles();
    publish("0a", 10);
    Indexes indexes = new Indexes(folder);
    try (LiveIndex live =
        LiveIndex.open(indexes.storage(), null, null, OPTIONS.loadOptions(), false)) {
      assertThat(live.peek().rows().columns().segments().get(0).ranked()).isEmpty();
      new SearchCall(live.peek(), QueryVectors.of(List.of(QUERY)), TEXT);
      publish("0b", 11);
      for (long id = 0; id < 3; id++) {
        new IndexUpdater(indexes.location())
            .upsert(Upsert.of(new long[] {id}, QUERY).withColumn("text", List.of("")));
        live.refreshNow();
      }

      assertThat(live.swaps()).isOne();
      assertThat(live.peek().rows().columns().segments())
          .hasSize(2)
          .allSatisfy(
              segment ->
                  assertThat(segment.ranked()).extracting(Column::name).containsExactly("text"));
      assertThat(openScratchFiles()).isEqualTo(others + 3);
    }
    assertThat(openScratchFiles()).isEqualTo(others);
  }

  private Manifest publish(String build, int rows) throws IOException {
    Values texts =
        Values.of(
            ColumnType.STRING, IntStream.range(0, rows).mapToObj(ColumnMemoryTest::text).toList());
    // Twins keep the build short.
    float[][] distinct = Vectors.embeddings(10, 4, 1);
    float[][] vectors =
        IntStream.range(0, rows).mapToObj(row -> distinct[row % 10]).toArray(float[][]::new);
    Indexes indexes = new Indexes(folder);
    Manifest manifest =
        indexes.store(
            build,
            "",
            vectors,
            0,
            1,
            new ColumnBlock(List.of(new Column("text", ColumnType.STRING)), List.of(texts)));
    indexes.promote(build);
    return manifest;
  }

  private static String text(int row) {
    return row + "x".repeat(TEXT_BYTES);
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long openScratchFiles() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(ColumnMemoryTest::isScratchFile).count();
    }
  }

  private static boolean isScratchFile(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor)
          .toString()
          .matches(".*/octex-rows-.* \\(deleted\\)");
    } catch (IOException closedSinceTheListing) {
      return false;
    }
  }
}

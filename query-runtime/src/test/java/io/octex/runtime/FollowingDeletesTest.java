package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an open index hides while its storage moves, empties or hangs. */
@Timeout(120)
class FollowingDeletesTest {
  private static final float[][] ROWS = Vectors.embeddings(100, 8, 1);
  private static final OpenOptions OPTIONS =
      OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);

  /** Holds up the opening of some files. */
  static final class SlowMount extends RawLocalFileSystem {
    static volatile String slowFiles;
    static volatile CompletableFuture<Void> reached;
    static volatile CompletableFuture<Void> released;

    static OpenOptions holdingUp(String files) {
      slowFiles = files;
      reached = new CompletableFuture<>();
      released = new CompletableFuture<>();
      Configuration hadoop = new Configuration();
      hadoop.setClass("fs.file.impl", SlowMount.class, FileSystem.class);
      hadoop.setBoolean("fs.file.impl.disable.cache", true);
      hadoop.set(Storage.TIMEOUT_SETTING, "1s");
      return OPTIONS.withHadoop(hadoop).withRefresh(Duration.ofMillis(10));
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize)
        throws IOException {
      if (path.toString().contains(slowFiles)) {
        reached.complete(null);
        released.join();
      }
      return super.open(path, bufferSize);
    }
  }

  @TempDir Path folder;
  private Indexes indexes;
  private Manifest build;

  @BeforeEach
  void publish() throws IOException {
    indexes = new Indexes(folder.resolve("index"));
    build = indexes.store("0a", ROWS, 0, 1);
    indexes.promote("0a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "deletes"})
  void idsStayHiddenWhileTheirFilesAreGone(String moved) throws IOException {
    delete(7);
    try (OctexIndex following = OctexIndex.open(indexes.location(), OPTIONS);
        OctexIndex pinned = OctexIndex.open(indexes.location(), OPTIONS.withBuild("0a"))) {
      Instant opened = following.status().refreshed();
      Path away = Files.move(indexes.folder().resolve(moved), folder.resolve("away"));
      for (OctexIndex index : new OctexIndex[] {following, pinned}) {
        assertThat(index.refresh().failure()).contains(indexes.location());
        assertThat(finds(index, 7)).isFalse();
      }
      assertThat(following.status().refreshed()).isEqualTo(opened);

      Files.move(away, indexes.folder().resolve(moved));
      Instant back = Instant.now();
      assertThat(following.refresh().failure()).isNull();
      assertThat(following.status().refreshed()).isAfterOrEqualTo(back);
      assertThat(finds(following, 7)).isFalse();
    }
  }

  @Test
  void aLostDeleteOutlastsASwapAndAnUndoneOneDoesNot() throws IOException {
    Deletes.Delete lost = delete(7);
    Deletes.Delete undone = delete(8);
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      Files.delete(indexes.folder().resolve(lost.file().path()));
      new Deletes(indexes.storage()).undo(undone);
      indexes.store("0b", ROWS, 0, 2);
      indexes.promote("0b");

      Status status = index.refresh();
      assertThat(status.version().build()).isEqualTo("0b");
      assertThat(status.failure()).contains(lost.name()).doesNotContain(undone.name());
      assertThat(finds(index, 7)).isFalse();
      assertThat(finds(index, 8)).isTrue();
    }
  }

  @Test
  void filtersFollowEachDeleteAndUndo() throws IOException {
    SearchOptions allowed = SearchOptions.k(5).withFilter(Filter.allow(1, 2, 3));
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      Deletes.Delete first = delete(1);
      assertThat(index.refresh().hiddenIds()).isOne();
      assertThat(index.search(ROWS, allowed).hits().count(0)).isEqualTo(2);
      delete(2);
      assertThat(index.refresh().hiddenIds()).isEqualTo(2);
      assertThat(index.search(ROWS, allowed).hits().count(0)).isOne();
      new Deletes(indexes.storage()).undo(first);
      assertThat(index.refresh().failure()).isNull();
      assertThat(index.search(ROWS, allowed).hits().count(0)).isEqualTo(2);
    }
  }

  @Test
  void aDeleteDoesNotWaitForAVersionToLoad() throws Exception {
    indexes.store("0b", ROWS, 0, 1);
    try (OctexIndex index = OctexIndex.open(indexes.location(), SlowMount.holdingUp("0b/shard"))) {
      try {
        indexes.promote("0b");
        SlowMount.reached.get();
        delete(7);
        await(() -> !finds(index, 7));
        assertThat(index.status().version().build()).isEqualTo("0a");
      } finally {
        SlowMount.released.complete(null);
      }
      await(() -> index.status().swaps() == 1);
      assertThat(finds(index, 7)).isFalse();
    }
  }

  @Test
  void aMountThatHangsIsReported() throws Exception {
    try (OctexIndex index = OctexIndex.open(indexes.location(), SlowMount.holdingUp("deletes/"))) {
      try {
        delete(7);
        SlowMount.reached.get();
        await(() -> index.status().failure() != null);
        assertThat(index.status().failure()).contains("has taken more than 1 seconds");
      } finally {
        SlowMount.released.complete(null);
      }
      await(() -> index.status().failure() == null);
      assertThat(finds(index, 7)).isFalse();
    }
  }

  private Deletes.Delete delete(long id) throws IOException {
    return new Deletes(indexes.storage()).add(Ids.of(IdType.INT64, new long[] {id}), build);
  }

  private static boolean finds(OctexIndex index, int id) {
    SearchOptions exact = SearchOptions.k(1).withRecall(1);
    return index.search(new float[][] {ROWS[id]}, exact).hits().id(0, 0) == id;
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }
}

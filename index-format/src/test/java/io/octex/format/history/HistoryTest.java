package io.octex.format.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.RemoteFileSystem;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private FakeIndex index;
  private Storage storage;

  @BeforeEach
  void makeIndex(@TempDir Path folder) throws IOException {
    index = new FakeIndex(folder);
    storage = index.storage();
  }

  @Test
  void theLaterStartWinsWhicheverEndsFirst() throws IOException {
    try (Lease early = index.claim("a");
        Lease late = index.claim("b")) {
      assertThat(late.publish(index.store("b"), Optional.empty(), "")).isTrue();
      assertThat(early.publish(index.store("a"), Optional.empty(), "")).isFalse();
    }
    assertThat(index.live()).isEqualTo("b");
    try (Lease early = index.claim("c");
        Lease late = index.claim("d")) {
      assertThat(early.publish(index.store("c"), Optional.empty(), "")).isTrue();
      assertThat(late.publish(index.store("d"), Optional.empty(), "")).isTrue();
    }
    assertThat(index.live()).isEqualTo("d");
    assertThat(index.files("leases")).isEmpty();
  }

  @Test
  void writersThatStartTogetherNeverShareASequence() throws IOException {
    List<String> builds = List.of("a", "b", "c", "d", "e", "f");
    List<CompletableFuture<Lease>> starts = new ArrayList<>();
    for (String build : builds) {
      starts.add(
          CompletableFuture.supplyAsync(() -> claim(build), task -> new Thread(task).start()));
    }
    List<Lease> leases = starts.stream().map(CompletableFuture::join).toList();

    assertThat(
            Leases.list(storage).entries().stream().map(e -> e.name().substring(0, 10)).distinct())
        .hasSameSizeAs(builds);
    leases.forEach(Lease::close);
  }

  @Test
  void rollbacksWalkBackAndOnlyPromotionUndoesOne() throws IOException {
    index.publish("a", "b", "c");
    VersionSwitch.rollBack(storage);
    assertThat(index.live()).isEqualTo("b");
    index.publish("d");
    VersionSwitch.rollBack(storage);
    VersionSwitch.rollBack(storage);
    assertThat(index.live()).isEqualTo("a");
    assertThatThrownBy(() -> VersionSwitch.rollBack(storage))
        .hasMessageContaining("no earlier version");

    VersionSwitch.promote(storage, "c");
    assertThat(index.live()).isEqualTo("c");
    assertThat(new Commits(storage).rejected()).containsExactlyInAnyOrder("b", "d");
  }

  @Test
  void aRejectionSurvivesACommitThatWasWrittenBesideIt() throws IOException {
    index.publish("a", "b");
    try (Lease rollback = index.claim("a");
        Lease build = Lease.take(index.storageOn(RemoteFileSystem.class))) {
      Version next = index.store("c");
      build.claim(next.files());
      RemoteFileSystem.hook =
          (call, path) -> {
            if (call == RemoteFileSystem.Call.CREATE && path.contains("staging")) {
              RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
              Version earlier = Version.named(storage, "a");
              assertThat(rollback.publish(earlier, Optional.empty(), "", List.of("b"))).isTrue();
            }
          };
      assertThat(build.publish(next, Optional.empty(), "")).isTrue();
    } finally {
      RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
    }

    assertThat(new Commits(storage).rejected()).containsExactly("b");
    try (Lease again = index.claim("b")) {
      assertThat(again.publish(Version.named(storage, "b"), Optional.empty(), "")).isFalse();
    }
    index.publish("d");
    assertThat(new Commits(storage).live().rejected()).containsExactly("b");
  }

  @Test
  void aRollbackLeavesADamagedVersionButDoesNotEnterOne() throws IOException {
    index.publish("a", "b", "c");
    Files.writeString(index.files("commits").get(2), "damaged");
    VersionSwitch.rollBack(storage);
    assertThat(index.live()).isEqualTo("b");

    Files.writeString(index.folder().resolve("builds/a/model.arrow"), "MODEL.arrow");
    assertThatThrownBy(() -> VersionSwitch.rollBack(storage)).hasMessageContaining("a/model.arrow");
    assertThat(index.live()).isEqualTo("b");
  }

  @Test
  void corruptMissingAndTooNewAreDifferentErrors() throws IOException {
    index.publish("a");
    Files.delete(index.folder().resolve("builds/a/model.arrow"));
    Files.writeString(index.folder().resolve("builds/a/shard-000/lists.arrow"), "short");
    assertThat(Version.live(storage).faults())
        .satisfiesExactly(
            e ->
                assertThat(e)
                    .isInstanceOf(IndexException.Missing.class)
                    .hasMessageContaining("model.arrow"),
            e ->
                assertThat(e)
                    .isInstanceOf(IndexException.Corrupt.class)
                    .hasMessageContaining("lists.arrow"));

    JsonFiles.write(storage, "commits/0000000009-a.json", Map.of("format", Manifest.FORMAT + 1));
    assertThatThrownBy(index::live)
        .isInstanceOf(IndexException.TooNew.class)
        .hasMessageContaining("0000000009-a.json");
  }

  @Test
  void aManifestNamesOnlyItsOwnFiles() throws IOException {
    Version.write(storage, index.manifest("a", index.file("b", "model.arrow")));
    assertThatThrownBy(() -> Version.named(storage, "a"))
        .isInstanceOf(IndexException.Corrupt.class);
    assertThatThrownBy(() -> Version.named(storage, "../a")).hasMessageContaining("not a build id");
  }

  private Lease claim(String build) {
    try {
      return index.claim(build);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.octex.format.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.IndexException;
import io.octex.format.storage.RemoteFileSystem;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrunerTest {
  private FakeIndex index;
  private Storage storage;

  @BeforeEach
  void makeIndex(@TempDir Path folder) throws IOException {
    index = new FakeIndex(folder);
    storage = index.storage();
  }

  @Test
  void keepsTheLastVersionsAndWhatIsNewer() throws IOException {
    index.store("01");
    index.begin("02");
    index.age("builds");
    index.publish("a", "b", "c", "d");
    VersionSwitch.rollBack(storage);
    index.store("03");
    index.begin("04");
    List<Path> before = index.files("");

    assertThat(builds(new Pruner(storage, 2).dryRun())).containsExactly("a", "01", "02");
    assertThat(index.files("")).isEqualTo(before);
    assertThat(builds(new Pruner(storage, 2).prune())).containsExactly("a", "01", "02");
    assertThat(StoredBuild.list(storage).stream().map(b -> b.build() + " " + b.state()))
        .containsExactly("c LIVE", "b EARLIER", "d REJECTED", "03 HELD", "04 UNFINISHED");
    assertThat(index.files("commits")).noneMatch(file -> file.toString().endsWith("-a.json"));
  }

  @Test
  void sparesAClaimedBuildUntilTheLeaseLapses() throws IOException {
    index.publish("a", "b");
    try (Lease lease = index.claim("a")) {
      Version version = Version.named(storage, "a");
      assertThat(new Pruner(storage, 1).prune()).isEmpty();

      index.age("leases");
      assertThat(builds(new Pruner(storage, 1).prune())).containsExactly("a");
      assertThat(index.files("leases")).isEmpty();
      assertThatThrownBy(() -> lease.publish(version, Optional.empty(), ""))
          .isInstanceOf(IndexException.Missing.class);
    }
    assertThat(index.live()).isEqualTo("b");
  }

  @Test
  void aWriterStopsAtAFreshMarkOnly() throws IOException {
    index.publish("a", "b");
    storage.touch("marks/a-" + Heartbeat.token());
    assertThatThrownBy(() -> VersionSwitch.promote(storage, "a"))
        .hasMessageContaining("a prune is removing");
    index.age("marks");
    assertThat(VersionSwitch.promote(storage, "a")).isTrue();
  }

  @Test
  void removesNothingWhileTheLiveVersionIsBroken() throws IOException {
    index.publish("a", "b");
    Files.delete(index.folder().resolve("builds/b/model.arrow"));
    assertThatThrownBy(() -> new Pruner(storage, 1).prune()).hasMessageContaining("model.arrow");
    assertThat(Version.named(storage, "a").faults()).isEmpty();
  }

  @Test
  void sweepsItsOwnLeftoversAndNoOneElses() throws IOException {
    index.publish("a");
    storage.touch("staging/" + UUID.randomUUID() + ".octex");
    List<Path> others =
        write(
            "staging/notes.txt",
            "staging/" + UUID.randomUUID(),
            "marks/" + Heartbeat.token(),
            "builds/mine/notes.txt",
            "builds/1042/app.jar",
            "builds/1043/manifest.json",
            "builds/1044/model.arrow",
            "builds/1045",
            "builds/a/notes.txt",
            "builds/a/shard-000/notes.txt",
            "skipped/1042.jsonl");
    index.age("");
    index.publish("b");

    assertThat(builds(new Pruner(storage, 1).prune())).containsExactly("a");
    assertThat(index.files("")).containsAll(others);
    assertThat(index.files("staging")).hasSize(2);
    assertThat(index.files("builds/a")).hasSize(2);
    assertThat(builds(StoredBuild.list(storage))).containsExactly("b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"builds", "commits"})
  void aCopyKeepsWhatTheOriginalKeepsWhicheverFolderCameFirst(String first) throws IOException {
    index.hold("01");
    index.publish("a");
    index.hold("02");
    index.age(first);

    assertThat(builds(new Pruner(storage, 1).prune())).containsExactly("01");
    assertThat(index.files("claims")).hasSize(2);
  }

  @Test
  void aBuildWithoutAClaimStaysUntilAVersionWithOneIsTheOldest() throws IOException {
    index.publish("a");
    index.store("01");
    storage.delete("claims");
    index.age("builds");
    assertThat(new Pruner(storage, 1).prune()).isEmpty();

    index.publish("b");
    assertThat(builds(new Pruner(storage, 1).prune())).containsExactly("a", "01");
  }

  @Test
  void aBuildThatEndsAfterALaterVersionIsNewerThanIt() throws IOException {
    try (Lease unused = index.claim("01")) {
      index.publish("a");
      index.store("01");
    }
    assertThat(new Pruner(storage, 1).prune()).isEmpty();
  }

  @Test
  void aBuildThatGoesLiveDuringAPruneStays() throws IOException {
    index.publish("a", "b", "c");
    RemoteFileSystem.hook =
        (call, path) -> {
          if (call == RemoteFileSystem.Call.DELETE && path.endsWith("builds/b")) {
            VersionSwitch.promote(storage, "a");
          }
        };
    assertThat(builds(new Pruner(index.storageOn(RemoteFileSystem.class), 1).prune()))
        .containsExactly("b");
    assertThat(Version.live(storage).faults()).isEmpty();
  }

  @Test
  void listsNoFolderOfABuildOnceForEachRemoval() throws IOException {
    index.publish("a", "b", "c", "d", "e", "f");
    List<String> listed = new CopyOnWriteArrayList<>();
    RemoteFileSystem.hook =
        (call, path) -> {
          if (call == RemoteFileSystem.Call.LIST) {
            listed.add(path);
          }
        };
    assertThat(new Pruner(index.storageOn(RemoteFileSystem.class), 1).prune()).hasSize(5);
    assertThat(listed).filteredOn(path -> path.endsWith("builds/f")).hasSize(1);
  }

  @AfterEach
  void removeHook() {
    RemoteFileSystem.hook = RemoteFileSystem.NO_HOOK;
  }

  private List<Path> write(String... paths) throws IOException {
    List<Path> files = Stream.of(paths).map(index.folder()::resolve).toList();
    for (Path file : files) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, "{\"build\": \"1043\", \"owner\": \"someone else\"}");
    }
    return files;
  }

  private static List<String> builds(List<StoredBuild> builds) {
    return builds.stream().map(StoredBuild::build).toList();
  }
}

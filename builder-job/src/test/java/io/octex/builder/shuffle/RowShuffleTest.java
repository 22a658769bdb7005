package io.octex.builder.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.Builds;
import io.octex.builder.FaultyFileSystem;
import io.octex.builder.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.MapOutputTrackerMaster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowShuffleTest {
  @TempDir Path folder;

  @AfterEach
  void mendStorage() {
    FaultyFileSystem.hook = FaultyFileSystem.Hook.NONE;
  }

  @Test
  void recordsAndBytesGrowNoFasterThanTheInput() throws Exception {
    TinyParts.Shuffled small =
        TinyParts.write(folder.resolve("small"), 20).build(Builds.shared(), Progress.NONE);
    TinyParts.Shuffled large =
        TinyParts.write(folder.resolve("large"), 80).build(Builds.shared(), Progress.NONE);

    assertThat(small.parts()).isEqualTo(20);
    assertThat(large.parts()).isEqualTo(80);
    assertThat(small.records()).isGreaterThan(2 * 20);
    assertThat(large.records()).isLessThanOrEqualTo(4 * small.records());
    assertThat((double) large.bytes()).isLessThan(4.1 * small.bytes());
  }

  /**
   * The ids are checked against the first sending; the parts then get a second one, of other rows.
   */
  @Test
  void aLostSenderThatRereadsAChangedInputWritesNoPart() throws IOException {
    Path input = Files.createDirectories(folder.resolve("input"));
    Files.writeString(input.resolve("a.jsonl"), row(1, 1) + row(2, 2));
    Files.writeString(input.resolve("b.jsonl"), row(3, 3) + row(3, 3));
    MapOutputTrackerMaster tracker =
        (MapOutputTrackerMaster) Builds.shared().sparkContext().env().mapOutputTracker();
    // The list of skipped rows is written between the two kinds of task.
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == FaultyFileSystem.Step.RENAMED && path.contains("/skipped/")) {
            Files.writeString(input.resolve("a.jsonl"), row(1, 1) + row(2, 9));
            tracker.unregisterAllMapAndMergeOutput(
                Builds.shared().sparkContext().newShuffleId() - 1);
          }
        };

    assertThatThrownBy(
            () ->
                Builds.tiny(
                    input.toString(),
                    FaultyFileSystem.location(folder.resolve("index")),
                    Builds.TINY.withMaxBadRows(1)))
        .hasMessageContaining("the input changed");
    assertThat(folder.resolve("index/builds")).doesNotExist();
  }

  @Test
  void aSenderOfSeveralFilesNamesEachDuplicatesOwn() throws IOException {
    Path input = Files.createDirectories(folder.resolve("input"));
    for (int file = 0; file < 50; file++) {
      Files.writeString(input.resolve("rows-" + file + ".jsonl"), row(file == 47 ? 2 : file, file));
    }
    assertThatThrownBy(() -> Builds.tiny(input.toString(), folder.resolve("index"), Builds.TINY))
        .hasMessageContainingAll(
            "rows-2.jsonl", "id é2: the id is repeated with another vector", "rows-47.jsonl");
  }

  private static String row(int id, int value) {
    return "{\"id\": \"é" + id + "\", \"vector\": [" + value + ", 1]}\n";
  }
}

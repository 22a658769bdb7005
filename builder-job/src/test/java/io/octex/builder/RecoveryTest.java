package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.octex.builder.BuildReport.Outcome;
import io.octex.builder.FaultyFileSystem.Hook;
import io.octex.builder.FaultyFileSystem.Step;
import io.octex.builder.spark.StageRunner;
import io.octex.format.Manifest;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoveryTest {
  @TempDir static Path folder;
  private static Nights nights;

  @BeforeAll
  static void prepare() throws IOException {
    nights = Nights.prepare(folder, Builds.TINY.withShards(2));
  }

  @AfterEach
  void removeHook() {
    FaultyFileSystem.hook = Hook.NONE;
  }

  @Test
  void survivesTheFailureOfEachStepInTurn(@TempDir Path own) throws IOException {
    Nights oneShard = Nights.prepare(own, Builds.TINY);
    Set<Step> failed = EnumSet.noneOf(Step.class);
    for (int victim = 0; ; victim++) {
      AtomicInteger countdown = new AtomicInteger(victim);
      FaultyFileSystem.hook =
          (step, path) -> {
            if (step != Step.OPEN && countdown.getAndDecrement() == 0) {
              failed.add(step);
              throw new IOException("injected");
            }
          };
      Path index = oneShard.copyOfOld();
      Throwable failure = catchThrowable(() -> oneShard.build(index));
      if (countdown.get() >= 0) {
        assertThat(failure).isNull();
        break;
      }
      assertThat(failure).isInstanceOf(IOException.class).hasMessageContaining("injected");
      oneShard.assertRecovers(index);
    }
    assertThat(failed).isEqualTo(EnumSet.complementOf(EnumSet.of(Step.OPEN)));
  }

  @Test
  void aRerunRedoesOnlyWhatIsUnfinishedOrDamaged() throws IOException {
    Path index = nights.copyOfOld();
    FaultyFileSystem.hook = failing(Step.RENAME, "model.arrow");
    assertThatThrownBy(() -> nights.build(index)).hasMessageContaining("injected");
    Manifest manifest = nights.fresh().manifest();
    Files.delete(index.resolve(manifest.shards().get(1).neighbors().path()));
    Path part = index.resolve(manifest.shards().get(0).parts().get(0).vectors().path());
    Files.write(part, new byte[(int) Files.size(part)]);

    Set<String> written = ConcurrentHashMap.newKeySet();
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.RENAME && (path.endsWith(".arrow") || path.contains("-calibration-"))) {
            written.add(path.substring(path.indexOf(manifest.build()) + manifest.build().length()));
          }
        };
    nights.build(index);

    assertThat(written)
        .containsExactlyInAnyOrder(
            "/shard-000/sketches-00000.arrow",
            "/shard-000/vectors-00000.arrow",
            "/shard-000/ids-00000.arrow",
            "/shard-001/neighbors.arrow",
            "/shard-001/landmarks.arrow",
            "/model.arrow");
    nights.assertFresh(index);
    assertThat(index.resolve("receipts")).isEmptyDirectory();
  }

  @Test
  void retriedTasksWriteTheSameBytes() throws IOException {
    Path index = nights.copyOfOld();
    Set<String> tried = ConcurrentHashMap.newKeySet();
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.RENAMED && path.contains("/shard-") && tried.add(path)) {
            throw new IOException("injected");
          }
        };
    // A part's task fails once for each of its three files.
    try (SparkSession spark = Builds.replacing("local[2,4]", Map.of())) {
      new IndexBuilder(spark, nights.options())
          .buildFromFiles(nights.input(), FaultyFileSystem.location(index));
    }
    assertThat(tried).hasSize(12);
    nights.assertFresh(index);
  }

  @Test
  void anInterruptEndsTheRunningTaskAndTheOneThatWaitsItsTurn() throws IOException {
    Path index = nights.copyOfOld();
    Thread driver = Thread.currentThread();
    List<Boolean> killed = new CopyOnWriteArrayList<>();
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == Step.OPEN && path.contains("/sketches-")) {
            if (killed.isEmpty() && soon(() -> tasksInTurn() == 2)) {
              driver.interrupt();
            }
            killed.add(soon(() -> TaskContext.get().isInterrupted()));
            ThreadUtils.sleepQuietly(
                Duration.ofMillis(500)); // Spark kills a job's tasks one after another.
          }
        };

    assertThatThrownBy(() -> nights.build(index)).isInstanceOf(InterruptedIOException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(soon(() -> tasksInTurn() == 0)).isTrue();
    assertThat(killed).containsExactly(true);
    nights.assertRecovers(index);
  }

  @Test
  void inputThatChangesDuringTheBuildLeavesNoPart(@TempDir Path own) throws IOException {
    Path index = nights.copyOfOld();
    String input = Vectors.writeFbin(own.resolve("moving.fbin"), Nights.TONIGHT);
    float[][] changed = Vectors.map(Nights.TONIGHT, value -> value);
    changed[7][1] += 1;
    IndexBuilder builder =
        new IndexBuilder(
            Builds.shared(),
            nights.options(),
            after("fit", () -> Vectors.writeFbin(Path.of(input), changed)));

    assertThatThrownBy(() -> builder.buildFromFiles(input, index.toString()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the input changed");
    assertThat(index.resolve("builds").resolve(nights.fresh().manifest().build())).doesNotExist();
    nights.assertRecovers(index);
  }

  @Test
  void anOverlappingEqualBuildDoesNoHarm() throws IOException {
    Path index = nights.copyOfOld();
    assertThat(overlapped(index, nights.input()).outcome()).isEqualTo(Outcome.UNCHANGED);
    nights.assertFresh(index);
  }

  @Test
  void aLaterStartSupersedesEvenIfItHasNothingToPublish() throws IOException {
    Path index = nights.copyOfOld();
    assertThat(overlapped(index, folder.resolve("before.fbin").toString()).outcome())
        .isEqualTo(Outcome.SUPERSEDED);
    assertThat(Builds.soundLive(index).manifest()).isEqualTo(nights.old().manifest());
  }

  @ParameterizedTest
  @CsvSource({
    "fit, OPEN, tonight.fbin",
    "encode, RENAME, vectors-00001.arrow",
    "lists, RENAMED, shard-001/lists.arrow",
    "neighbors, RENAME, shard-001/neighbors.arrow",
    "calibrate, OPEN, neighbors.arrow",
    "publish, RENAME, /commits/"
  })
  void survivesKillOfTheDriver(String stage, Step step, String path) throws Exception {
    Path index = nights.copyOfOld();
    Process driver = DoomedDriver.start(nights.input(), index, stage, step, path);
    try {
      assertThat(driver.inputReader().readLine()).isEqualTo(DoomedDriver.READY);
    } finally {
      driver.destroyForcibly();
    }
    assertThat(driver.waitFor()).isEqualTo(128 + 9);
    nights.assertRecovers(index);
  }

  /** Runs a whole build of another input in the middle of tonight's. */
  private static BuildReport overlapped(Path index, String other) throws IOException {
    String location = FaultyFileSystem.location(index);
    Progress interloper = after("lists", () -> Builds.tiny(other, location, nights.options()));
    return new IndexBuilder(Builds.shared(), nights.options(), interloper)
        .buildFromFiles(nights.input(), location);
  }

  private static Progress after(String wanted, StageRunner.Stage<?> action) {
    return (stage, time) -> {
      if (stage.equals(wanted)) {
        assertThatCode(action::run).doesNotThrowAnyException();
      }
    };
  }

  private static long tasksInTurn() {
    return Thread.getAllStackTraces().values().stream()
        .filter(stack -> Arrays.toString(stack).contains("TaskEngine.withEngine"))
        .count();
  }

  private static boolean soon(BooleanSupplier condition) {
    for (int tries = 0; tries < 1000 && !condition.getAsBoolean(); tries++) {
      ThreadUtils.sleepQuietly(Duration.ofMillis(10));
    }
    return condition.getAsBoolean();
  }

  private static Hook failing(Step wanted, String name) {
    return (step, path) -> {
      if (step == wanted && path.endsWith(name)) {
        throw new IOException("injected");
      }
    };
  }
}

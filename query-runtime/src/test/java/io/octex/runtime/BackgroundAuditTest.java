package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.tools.Recalibration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each wait is for a state, and ends with the test's timeout if that never comes. */
@Timeout(300)
class BackgroundAuditTest {
  private static final int DIMENSION = 160;
  private static final float[][] BASE = Vectors.embeddings(5000, DIMENSION, 1);
  private static final float[][] USUAL = Vectors.embeddings(64, DIMENSION, 2);
  private static final float[][] STRAYS = Vectors.strays(500, DIMENSION, 3);
  private static final OpenOptions OPTIONS =
      OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);

  @TempDir static Path shared;
  private Indexes indexes;

  @BeforeAll
  static void store() throws IOException {
    new Indexes(shared).store("0a", BASE, 0, 1);
    new Indexes(shared).promote("0a");
  }

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder);
    for (Path file : files(shared)) {
      Path copy = folder.resolve(shared.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
  }

  @Test
  void hardTrafficRaisesTheEffortAndUsualTrafficTakesThatBack() throws Exception {
    List<Path> before = files(indexes.folder());
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      assertThat(recall(index, STRAYS)).isLessThan(0.97);

      while (audits(index).noneMatch(audit -> audit.queries() >= 256 && audit.recall() >= 0.99)) {
        index.search(STRAYS, 10);
        Thread.sleep(300);
      }
      assertThat(recall(index, STRAYS)).isGreaterThanOrEqualTo(0.985);

      int raise = audits(index).findFirst().orElseThrow().raise();
      while (audits(index).anyMatch(audit -> audit.raise() >= raise)) {
        index.search(USUAL, 10);
        Thread.sleep(100);
      }
      assertThat(index.status().auditing().failures()).isZero();
    }
    assertThat(files(indexes.folder())).isEqualTo(before);
  }

  @Test
  void aRunningIndexFollowsANewCalibrationAndKeepsItsOwnIfThatIsDamaged() throws IOException {
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS.withAudits(false))) {
      assertThat(index.status().version().calibratedOnQueries()).isFalse();
      Version version = Version.live(indexes.storage());
      Recalibration.run(
          version,
          version.files().readModel(version.manifest()),
          List.of(Vectors.strays(400, DIMENSION, 4)),
          OPTIONS);

      assertThat(index.refresh().version().calibratedOnQueries()).isTrue();
      assertThat(recall(index, STRAYS)).isGreaterThanOrEqualTo(0.985);

      String damaged = "0000000002-" + "0".repeat(32) + ".json";
      Files.writeString(indexes.folder().resolve("builds/0a/calibrations/" + damaged), "{}");
      assertThat(index.refresh().failure()).contains(damaged, "corrupt");
      assertThat(recall(index, STRAYS)).isGreaterThanOrEqualTo(0.985);
      assertThat(version.faults()).singleElement().asString().contains(damaged);
    }
  }

  @Test
  void aRaiseOutlivesASwapToTheSameModel() throws IOException {
    Manifest first = Version.live(indexes.storage()).manifest();
    indexes.store("0b", first.label(), BASE, 0, 1);
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS.withAudits(false))) {
      index.audit(STRAYS, SearchOptions.k(10));
      indexes.promote("0b");

      assertThat(index.refresh().version().build()).isEqualTo("0b");
      assertThat(recall(index, STRAYS)).isGreaterThanOrEqualTo(0.985);
    }
  }

  private static Stream<Audit> audits(OctexIndex index) {
    return index.status().auditing().results().stream();
  }

  private static double recall(OctexIndex index, float[][] queries) {
    return Vectors.recall(Metric.L2, BASE, queries, index.search(queries, 10).hits(), 10);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}

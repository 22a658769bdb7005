package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.refresh.LiveIndex;
import io.octex.runtime.refresh.Snapshot;
import io.octex.runtime.tools.OfflineEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each wait is for a state, and ends with the test's timeout if that never comes. */
@Timeout(120)
class BackgroundAuditTest {
  private static final int DIMENSION = 160;
  private static final float[][] BASE = Vectors.embeddings(5000, DIMENSION, 1);
  private static final float[][] USUAL = Vectors.embeddings(1024, DIMENSION, 2);
  private static final float[][] STRAYS = Vectors.strays(500, DIMENSION, 3);
  private static final OpenOptions OPTIONS =
      OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);

  @TempDir static Path shared;
  private Indexes indexes;

  @BeforeAll
  static void store() throws IOException {
    new Indexes(shared, Calibration.Source.ROWS).store("0a", BASE, 0, 1);
    new Indexes(shared).promote("0a");
  }

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    indexes = new Indexes(folder, Calibration.Source.ROWS);
    for (Path file : files(shared)) {
      Path copy = folder.resolve(shared.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
  }

  @Test
  void loneQueriesAreExactUntilAWalkIsProvedAndNothingIsWritten() throws Exception {
    List<Path> before = files(indexes.folder());
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      assertThat(scanned(index, Arrays.copyOf(USUAL, 383))).isEqualTo(383);
      assertThat(audits(index)).isEmpty();

      teach(index, Arrays.copyOf(USUAL, 384));

      assertThat(scanned(index, Arrays.copyOf(USUAL, 100))).isZero();
      assertThat(recall(index, STRAYS)).isGreaterThanOrEqualTo(0.985);
      assertThat(index.status().auditing().failures()).isZero();
    }
    assertThat(files(indexes.folder())).isEqualTo(before);
  }

  /** The test runs the rounds itself, since their rests would take a minute. */
  @Test
  void theEffortFallsAgainOnceTheHardTrafficIsOver() throws IOException {
    SearchOptions rough = SearchOptions.k(10).withRecall(0.9);
    try (LiveIndex live =
        LiveIndex.open(indexes.storage(), null, null, OPTIONS.loadOptions(), true)) {
      Snapshot now = live.peek();
      QueryVectors hard = QueryVectors.of(List.of(Vectors.strays(1024, DIMENSION, 5)));
      int raise = new SearchCall(now, hard, rough).audit().raise();

      for (int round = 0; round < 18; round++) {
        float[][] easy = Vectors.embeddings(64, DIMENSION, 100 + round);
        new SearchCall(now, QueryVectors.of(List.of(easy)), rough).search();
        now.audits().round(now.corpus());
      }

      assertThat(now.audits().results(now.manifest().calibration()))
          .singleElement()
          .matches(result -> result.raise() < raise && result.recall() >= 0.9);
    }
  }

  @Test
  void filteredSearchesLearnForThemselvesAndScansTeachThemNoLessThanAWalkNeeds()
      throws IOException {
    SearchOptions few =
        SearchOptions.k(10).withFilter(Filter.allow(LongStream.range(0, 30).toArray()));
    SearchOptions most = SearchOptions.k(10).withFilter(Filter.deny(-1));
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS.withAudits(false))) {
      assertThat(index.audit(STRAYS, few).filtered()).isTrue();

      assertThat(Vectors.recall(Metric.L2, BASE, STRAYS, index.search(STRAYS, most).hits(), 10))
          .isGreaterThanOrEqualTo(0.985);
    }
  }

  @Test
  void anUpsertKeepsTheSample() throws Exception {
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      for (int query = 0; query < 384; query++) {
        index.search(USUAL[query], 10);
        if (query == 200) {
          new IndexUpdater(indexes.location())
              .upsert(Upsert.of(List.of("-1"), new float[][] {STRAYS[0]}).withLabel("model-0a"));
          assertThat(index.refresh().pending().rows()).isOne();
        }
      }

      while (audits(index).noneMatch(audit -> audit.queries() >= 384)) {
        Thread.sleep(20);
      }
    }
  }

  @Test
  void aBuildThatARouterHoldsIsAudited() throws Exception {
    indexes.store("0b", Arrays.copyOf(BASE, 100), 0, 1);
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS)) {
      Duration term = Duration.ofHours(1);
      String held = index.states().hold("0a", "", term).get(0).name();
      indexes.promote("0b");
      assertThat(index.refresh().version().build()).isEqualTo("0b");

      for (int query = 0; query < 384; query++) {
        float[][] one = {USUAL[query]};
        assertThat(index.states().search(held, one, SearchOptions.k(10))).isPresent();
      }

      while (index.states().hold("0a", held, term).get(1).status().auditing().results().isEmpty()) {
        Thread.sleep(20);
      }
      assertThat(audits(index)).isEmpty();
    }
  }

  @Test
  void aRunningIndexFollowsANewCalibrationAndKeepsItsOwnIfThatIsDamaged() throws IOException {
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS.withAudits(false))) {
      assertThat(index.status().version().calibratedOnQueries()).isFalse();
      Version version = Version.live(indexes.storage());
      OfflineEngines.recalibrate(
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

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatWasLearnedIsFittedAgainBeforeASwapToTheSameModel(boolean audits) throws IOException {
    Manifest first = Version.live(indexes.storage()).manifest();
    indexes.store("0b", first.label(), BASE, 0, 2);
    try (OctexIndex index = OctexIndex.open(indexes.location(), OPTIONS.withAudits(audits))) {
      Audit before = index.audit(Arrays.copyOf(USUAL, 400), SearchOptions.k(10));
      indexes.promote("0b");

      assertThat(index.refresh().version().build()).isEqualTo("0b");
      assertThat(audits(index))
          .singleElement()
          .isNotEqualTo(before)
          .matches(audit -> audit.queries() == 400);
      assertThat(scanned(index, Arrays.copyOf(USUAL, 50))).isZero();
    }
  }

  private static void teach(OctexIndex index, float[][] queries) throws InterruptedException {
    Arrays.stream(queries).forEach(query -> index.search(query, 10));
    while (audits(index).noneMatch(audit -> audit.queries() >= 384)) {
      Thread.sleep(20);
    }
  }

  /** How many of some lone queries get exact search. */
  private static long scanned(OctexIndex index, float[][] queries) {
    long before = index.status().scannedQueries();
    Arrays.stream(queries).forEach(query -> index.search(query, 10));
    return index.status().scannedQueries() - before;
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

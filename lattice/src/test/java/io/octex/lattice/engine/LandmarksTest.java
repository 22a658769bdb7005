package io.octex.lattice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.FamilyData;
import io.octex.lattice.testing.HardData;
import io.octex.lattice.testing.Shards;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LandmarksTest {
  private static final int ROWS = 16_000;
  private static final HardData.Case DATA = FamilyData.FORMS.make(ROWS, 300);
  private static final Model MODEL = Shards.fit(DATA.base(), Metric.L2, Tuning.AUTOMATIC);
  private static final Part PART = Shards.part(MODEL, DATA.base());

  @Test
  void nearlyEveryFamilyGetsOneHoweverSmall() {
    int[] landmarks = Landmarks.draw(Shards.withLists(new CpuEngine(2), MODEL, PART));

    assertThat(landmarks).hasSize(Landmarks.count(PART.rows())).doesNotHaveDuplicates();
    assertThat(families(Arrays.stream(landmarks))).isGreaterThan(290);
    assertThat(families(IntStream.range(0, landmarks.length))).isLessThan(230);
  }

  /** Without far edges, nothing else leads a walk out of a family. */
  @Test
  void aWalkFromThemIsNotCaughtInALargeFamily() {
    Shard shard = withoutFarEdges();

    try (Batch batch = shard.newBatch(DATA.queries().length)) {
      batch.load(List.of(DATA.queries()), Batch.OwnRow.FOUND);
      long[] exact = Shards.toArray(batch.search(Effort.EXACT, 10));

      assertThat(recall(batch, 0, exact)).isLessThan(0.9);
      assertThat(recall(batch, 0.3f, exact)).isGreaterThan(0.98);
    }
  }

  /** Audits hide a query's own row, so a search that finds it must do no worse. */
  @Test
  void aStoredRowStartsFromThemAsAFreshQueryDoes() {
    Shard shard = withoutFarEdges();
    List<float[]> ofSmallFamilies = List.of(DATA.base()).subList(ROWS - 100, ROWS);
    Effort landmarksAlone = new Effort(1000, 0, 8, 0, 10, 0, 256, 10, 0, false);

    try (Batch batch = shard.newBatch(100)) {
      batch.load(ofSmallFamilies, Batch.OwnRow.HIDDEN);
      batch.search(landmarksAlone, 10);
      long hidden = batch.work().expansions();
      batch.load(ofSmallFamilies, Batch.OwnRow.FOUND);
      batch.search(landmarksAlone, 10);

      assertThat(batch.work().expansions()).isEqualTo(hidden + 100);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "511, 0", "512, 32", "100000, 6240", "1000000000, 16384"})
  void theyFillWholeGroups(long rows, int landmarks) {
    assertThat(Landmarks.count(rows)).isEqualTo(landmarks);
  }

  private static Shard withoutFarEdges() {
    Shard shard = Shards.withLists(new CpuEngine(2), MODEL, PART);
    NeighborPasses.runPasses(shard);
    shard.putLandmarks(Landmarks.draw(shard));
    return shard;
  }

  private static long families(IntStream rows) {
    return rows.map(row -> FamilyData.form((int) PART.ids().number(row), ROWS)).distinct().count();
  }

  private static double recall(Batch batch, float landmarkSlack, long[] exact) {
    Effort effort = new Effort(landmarkSlack, 16, 8, 100, 10, 0.1f, 256, 256, 0, false);
    Set<Long> hits =
        Arrays.stream(Shards.toArray(batch.search(effort, 10))).boxed().collect(Collectors.toSet());
    return (double) Arrays.stream(exact).filter(hits::contains).count() / exact.length;
  }
}

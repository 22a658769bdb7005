package io.octex.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.octex.builder.Builds;
import io.octex.builder.IndexShape;
import io.octex.format.Manifest;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Settings;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
  private static final long SMALL_GPU = 16L << 30;

  @Test
  void usesAsFewShardsAsFit() {
    Capacity capacity = billion(null);
    assertThat(capacity.gpuBuilding()).isLessThan(SMALL_GPU);
    assertThat(2 * capacity.shard().servingWithoutVectors()).isLessThan(SMALL_GPU);
    assertThatThrownBy(() -> billion(capacity.shards() - 1))
        .hasMessageContainingAll("BuildOptions.withGpuMemory", "use at least " + capacity.shards());
  }

  @ParameterizedTest
  @CsvSource({
    "3000, ,  ENGINE, 512, 4, 64, 1",
    "1600, ,  HOST,   768, 4, 64, 1",
    "1250, ,  HOST,   768, 4, 32, 1",
    "800,  ,  HOST,   768, 2, 32, 1",
    "720,  ,  HOST,   768, 2, 24, 1",
    "700,  4, ENGINE, 512, 4, 64, 4",
    "500,  ,  HOST,   768, 2, 32, 2"
  })
  void takesTheFastestLayoutThatNeedsNoMoreShards(
      long budgetPerRow,
      Integer asked,
      VectorPlace place,
      int coordinates,
      int bits,
      int neighbors,
      int shards) {
    long rows = 50_000_000;
    Sizing sizing =
        new Sizing(Metric.COSINE, asked, budgetPerRow * rows, Tuning.AUTOMATIC, false, 0);

    Capacity capacity = Planner.plan(rows, 768, ElementType.FLOAT16, sizing);

    Settings settings = capacity.shard().settings();
    assertThat(
            List.of(
                capacity.layout().vectors(),
                settings.coordinates(),
                settings.searchedBits(),
                settings.rowLength(),
                capacity.shards()))
        .isEqualTo(List.of(place, coordinates, bits, neighbors, shards));
    assertThat(capacity.gpuBuilding()).isLessThan(sizing.gpuMemory());
  }

  @Test
  void aCompactLayoutKeepsWhatTheUserChose() {
    Tuning chosen = new Tuning(256, 4, null, null, null, null, 48, null, null);

    Capacity capacity =
        Planner.plan(
            50_000_000,
            768,
            ElementType.FLOAT16,
            new Sizing(Metric.L2, null, SMALL_GPU, chosen, false, 0));

    assertThat(capacity.layouts())
        .map(Layout::settings)
        .containsOnly(chosen.assume(768, 50_000_000));
  }

  @Test
  void aTasksHeapDoesNotGrowWithTheRows() {
    assertThat(billion(null).taskHeap()).isLessThanOrEqualTo(512L << 20);
  }

  @Test
  void anInputsPlanIsNearWhatItsBuildStores(@TempDir Path folder) throws IOException {
    String input = Vectors.writeFbin(folder.resolve("base.fbin"), Vectors.bytes(2000, 96, 1));
    Tuning oneCopy = new Tuning(null, null, 1, null, null, null, null, null, List.of(0));
    Capacity plan =
        Planner.plan(
            Builds.input(input),
            new Sizing(Metric.L2, null, SMALL_GPU, oneCopy, false, 0),
            new Configuration());
    Builds.tiny(
        input,
        folder.resolve("index"),
        Builds.ON_CPU.withShape(
            new IndexShape(null, null, 1, null, null, null, null, null, List.of(0))));
    Manifest built = Builds.soundLive(folder.resolve("index")).manifest();

    assertThat(plan.shard().settings()).isEqualTo(built.settings());
    assertThat(plan.shard().type()).isEqualTo(built.elementType());
    assertThat(plan.storage()).isCloseTo(built.bytes(), withinPercentage(10));
  }

  @Test
  void innerProductAlsoHoldsEachVectorsLength() {

    Capacity l2 = Planner.plan(1_000_000, 128, ElementType.UINT8, Sizing.DEFAULTS);
    Capacity ip =
        Planner.plan(
            1_000_000,
            128,
            ElementType.UINT8,
            new Sizing(Metric.IP, null, SMALL_GPU, Tuning.AUTOMATIC, false, 0));

    assertThat(ip.gpuServing() - l2.gpuServing()).isEqualTo(4_000_000);
    assertThat(ip.gpuServingWithoutVectors() - l2.gpuServingWithoutVectors()).isEqualTo(4_000_000);
    assertThat(ip.gpuBuilding() - l2.gpuBuilding()).isEqualTo(4_000_000);
    assertThat(ip.storage()).isEqualTo(l2.storage());
  }

  @ParameterizedTest
  @CsvSource({"d, 1", "document-, 10", "文档, 40"})
  void aServersHeapCoversItsStringIds(String word, int repeats, @TempDir Path folder)
      throws IOException {
    Ids ids = new Ids(IdType.STRING);
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < 300; row++) {
      ids.add(word.repeat(repeats) + row);
      lines.add("{\"id\": \"" + ids.text(row) + "\", \"v\": [" + row + ", 1]}");
    }
    String input = Files.write(folder.resolve("rows.jsonl"), lines).toString();
    long measured = SizeEstimator.estimate(ids);

    assertThat(
            Planner.plan(Builds.input(input), Sizing.DEFAULTS, new Configuration()).hostServing())
        .isBetween(measured, 2 * measured);
  }

  private static Capacity billion(Integer shards) {
    return Planner.plan(
        1_000_000_000L,
        768,
        ElementType.FLOAT16,
        new Sizing(Metric.L2, shards, SMALL_GPU, Tuning.AUTOMATIC, false, 0));
  }

  /** What indexes of these shapes took on an H100, and on storage. */
  @ParameterizedTest
  @CsvSource({
    "1000000, 128, UINT8, 412.0, 410.0",
    "363705, 384, FLOAT16, 462.0, 415.3",
    "10000000, 128, UINT8, 3864.0, 4014"
  })
  void isNearWhatRealIndexesTake(
      long rows, int dimension, ElementType type, double gpuMiB, double storedMiB) {
    Capacity plan = Planner.plan(rows, dimension, type, Sizing.DEFAULTS);
    assertThat(plan.gpuServing() / 0x1p20).isCloseTo(gpuMiB, withinPercentage(6));
    assertThat(plan.storage() / 0x1p20).isCloseTo(storedMiB, withinPercentage(6));
  }
}

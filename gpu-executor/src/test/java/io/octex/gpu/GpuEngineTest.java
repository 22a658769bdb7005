package io.octex.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.GpuException;
import io.octex.gpu.cuda.Stream;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.FarSearch;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.engine.Lists;
import io.octex.lattice.engine.NeighborPasses;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.testing.FamilyData;
import io.octex.lattice.testing.HardData;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kernel against the CPU engine, which must give the same bits. */
@ExtendWith(NeedsGpu.class)
class GpuEngineTest {
  private static final List<Effort> EFFORTS =
      List.of(
          new Effort(16, 8, 0, 32, 12),
          new Effort(5, 16, 6, 96, 24),
          new Effort(0, 1, 40, 10, 10),
          new Effort(0, 16, 8, 30, 10, 0.2f, 128, 32, 0, false),
          new Effort(0, 16, 8, 60, 10, 0.15f, 512, 12, 0.1f, false),
          new Effort(0, 16, 8, 60, 5, 0.05f, 256, 10, 2, false),
          new Effort(0, 16, 8, 30, 10, 0.3f, 96, 10, 0, true),
          new Effort(0.1f, 16, 8, 30, 10, 0.05f, 64, 12, 0.05f, false),
          new Effort(10, 0, 4, 0, 10, 0.05f, 192, 40, 0, false),
          new Effort(0.5f, 16, 8, 9, 10, 0.05f, 32, 10, 0, true),
          new Effort(16, 128, 3, 2048, 700),
          new Effort(0, 16, 96, 30, 100, 0.3f, 600, 150, 0.1f, false),
          Effort.EXACT);

  private final Engine cpu = new CpuEngine(Runtime.getRuntime().availableProcessors());
  private final GpuEngine gpu = new GpuEngine(0);

  /** Data, and the way to index it. */
  record Case(String name, float[][] vectors, Metric metric, ElementType type, Tuning tuning) {
    Model model() {
      Model fitted = Shards.fit(vectors, metric, tuning);
      VectorFormat format = fitted.format();
      return new Model(
          fitted.settings(),
          new VectorFormat(metric, type, format.origin(), format.exponent()),
          fitted.sketcher(),
          fitted.copies());
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Case> cases() {
    Tuning longLists = new Tuning(64, 8, 20, List.of(2.0, 5.0), 32, 1, 64, 20, null);
    Random random = new Random(1);
    float[][] uneven =
        Arrays.stream(Vectors.embeddings(700, 150, 10))
            .map(
                vector -> {
                  double length = random.nextDouble();
                  return Vectors.map(new float[][] {vector}, x -> x * length)[0];
                })
            .toArray(float[][]::new);
    return List.of(
        new Case(
            "bytes", Vectors.bytes(1100, 128, 1), Metric.L2, ElementType.UINT8, shape(64, 4, 32)),
        new Case("long lists", Vectors.bytes(500, 77, 2), Metric.L2, ElementType.UINT8, longLists),
        new Case(
            "halves",
            Vectors.embeddings(500, 300, 3),
            Metric.COSINE,
            ElementType.FLOAT16,
            shape(128, 4, 64)),
        new Case(
            "floats",
            Vectors.embeddings(300, 101, 4),
            Metric.L2,
            ElementType.FLOAT32,
            shape(96, 8, 24)),
        new Case("products", uneven, Metric.IP, ElementType.FLOAT32, shape(96, 4, 32)),
        new Case(
            "byte products",
            Vectors.bytes(300, 130, 11),
            Metric.IP,
            ElementType.UINT8,
            shape(128, 8, 16)),
        new Case(
            "256 bytes",
            Vectors.embeddings(200, 260, 12),
            Metric.L2,
            ElementType.FLOAT16,
            shape(256, 8, 16)),
        new Case(
            "512 nibbles",
            Vectors.embeddings(200, 260, 13),
            Metric.IP,
            ElementType.FLOAT16,
            shape(256, 4, 16)),
        new Case(
            "384 bytes",
            Vectors.embeddings(200, 390, 5),
            Metric.L2,
            ElementType.FLOAT16,
            shape(384, 8, 8)),
        new Case(
            "768 nibbles",
            Vectors.embeddings(200, 90, 14),
            Metric.L2,
            ElementType.FLOAT16,
            shape(384, 4, 8)),
        new Case(
            "512 bytes",
            Vectors.embeddings(200, 1030, 6),
            Metric.COSINE,
            ElementType.FLOAT32,
            shape(512, 8, 96)),
        new Case(
            "1024 nibbles",
            Vectors.embeddings(200, 70, 15),
            Metric.L2,
            ElementType.FLOAT32,
            shape(512, 4, 16)),
        new Case("ties", Vectors.bytes(500, 2, 7), Metric.L2, ElementType.UINT8, shape(64, 8, 32)),
        new Case(
            "families",
            FamilyData.COPIES.make(1500).base(),
            Metric.COSINE,
            ElementType.FLOAT32,
            shape(64, 4, 48)),
        new Case(
            "large families",
            FamilyData.LARGE_FAMILIES.make(1500).base(),
            Metric.IP,
            ElementType.FLOAT16,
            shape(64, 4, 32)),
        new Case(
            "blurred",
            FamilyData.ROUNDED.make(2500).base(),
            Metric.IP,
            ElementType.FLOAT32,
            shape(64, 4, 24)),
        new Case(
            "five rows",
            Vectors.embeddings(5, 3, 8),
            Metric.L2,
            ElementType.FLOAT32,
            shape(64, 8, 32)),
        new Case(
            "one row",
            Vectors.embeddings(1, 1, 9),
            Metric.L2,
            ElementType.FLOAT32,
            shape(64, 8, 32)));
  }

  @AfterEach
  void closeEngine() {
    gpu.close();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void buildsAndSearchesAsTheCpuEngineDoes(Case given) {
    Model model = given.model();
    Part part = Shards.part(model, given.vectors());
    try (Shard expected = cpu.newShard(model, part.rows());
        Shard actual = gpu.newShard(model, part.rows())) {
      Shards.put(part, expected, 0);
      Shards.put(part, actual, 0);
      compareLists(expected, actual);
      for (int waves : model.settings().passes()) {
        expected.runPass(NeighborPasses.selfSearch(model.settings(), waves), Math.min(1, waves));
        actual.runPass(NeighborPasses.selfSearch(model.settings(), waves), Math.min(1, waves));
        assertThat(Shards.neighbors(actual))
            .as("the pass of %d waves", waves)
            .isEqualTo(Shards.neighbors(expected));
      }
      compareFamilyPasses(expected, actual);
      compareLandmarks(expected, actual);
      for (OwnRow ownRow : OwnRow.values()) {
        compareSearches(expected, actual, queries(given.vectors()), ownRow);
      }
    }
  }

  @Test
  void buildsAsTheCpuEngineDoesWhereAPassHasTwoSlices() {
    float[][] vectors = FamilyData.ROUNDED.make(NeighborPass.SelfSearch.SLICE_ROWS + 4000).base();
    Model model = Shards.fit(vectors, Metric.L2, shape(64, 4, 24));
    Part part = Shards.part(model, vectors);
    assertThat(part.rows()).isGreaterThan(NeighborPass.SelfSearch.SLICE_ROWS);
    try (Shard expected = Shards.withLists(cpu, model, part);
        Shard actual = Shards.withLists(gpu, model, part)) {
      for (int waves : model.settings().passes()) {
        expected.runPass(NeighborPasses.selfSearch(model.settings(), waves), 0);
        actual.runPass(NeighborPasses.selfSearch(model.settings(), waves), 0);
        assertThat(Shards.neighbors(actual)).isEqualTo(Shards.neighbors(expected));
      }
      assertThat(expected.countBlurred()).isPositive();
      compareFamilyPasses(expected, actual);
    }
  }

  @Test
  void sumsPrefixesAcrossMoreTilesThanOneBlockHolds() {
    long[] values = new Random(1).longs(1_100_000, 0, 1L << 40).toArray();
    long[] sums = new long[values.length];
    try (Stream stream = new Stream(gpu.device());
        Arena arena = new Arena(stream)) {
      DeviceMemory memory = arena.copyOf(LongBuffer.wrap(values));
      new ListSorter.PrefixSums(stream, arena, values.length).scan(memory, values.length);
      memory.download(0, LongBuffer.wrap(sums));
    }
    long[] expected = new long[values.length];
    for (int i = 1; i < values.length; i++) {
      expected[i] = expected[i - 1] + values[i - 1];
    }
    assertThat(sums).isEqualTo(expected);
  }

  /** More than one slice of vectors, from either place, among all rows, some and none. */
  @ParameterizedTest
  @EnumSource(VectorPlace.class)
  void searchesExactlyAsTheCpuEngineDoes(VectorPlace place) {
    float[][] vectors = Vectors.embeddings(4500, 1001, 1);
    Model model = Shards.fit(Arrays.copyOf(vectors, 50), Metric.L2, shape(64, 8, 8));
    Part part = Shards.part(model, vectors);
    try (Shard cpuShard = filled(cpu.newShard(model, part.rows()), part);
        Shard gpuShard = filled(gpu.newShard(model, part.rows(), place), part);
        Batch expected = cpuShard.newBatch(2);
        Batch actual = gpuShard.newBatch(2)) {
      expected.load(List.of(vectors[0], vectors[1]), OwnRow.HIDDEN);
      actual.load(List.of(vectors[0], vectors[1]), OwnRow.HIDDEN);
      assertThat(Shards.toArray(actual.search(Effort.EXACT, 70)))
          .isEqualTo(Shards.toArray(expected.search(Effort.EXACT, 70)));
    }
  }

  /**
   * Enough queries for the tensor cores, on data that strains their margin or overflows their
   * lists.
   */
  @ParameterizedTest
  @MethodSource("filteredCases")
  void theProductFilterLosesNoHit(Case given) {
    float[][] vectors = given.vectors();
    Model model = given.model();
    Part part = Shards.part(model, vectors);
    Random random = new Random(1);
    float[][] stored = Arrays.copyOf(vectors, 90);
    List<float[]> queries =
        List.of(
            Vectors.concat(
                stored,
                Vectors.map(stored, x -> x * (1 + 0.1 * random.nextGaussian())),
                Vectors.map(stored, x -> -50 * x),
                Vectors.map(stored, x -> 1e-20 * x)));

    try (Shard cpuShard = filled(cpu.newShard(model, part.rows()), part);
        Shard gpuShard = filled(gpu.newShard(model, part.rows()), part);
        Batch expected = cpuShard.newBatch(queries.size());
        Batch actual = gpuShard.newBatch(queries.size())) {
      expected.load(queries, OwnRow.HIDDEN);
      actual.load(queries, OwnRow.HIDDEN);
      for (int k : new int[] {1, 10, 1100}) {
        assertThat(Shards.toArray(actual.search(Effort.EXACT, k)))
            .as("k %d", k)
            .isEqualTo(Shards.toArray(expected.search(Effort.EXACT, k)));
      }
    }
  }

  static List<Case> filteredCases() {
    Tuning shape = shape(64, 8, 8);
    return java.util.stream.Stream.concat(
            Arrays.stream(HardData.values())
                .map(
                    kind ->
                        new Case(
                            kind.name(),
                            kind.make(9000).base(),
                            kind.metric,
                            ElementType.FLOAT32,
                            shape)),
            java.util.stream.Stream.of(
                new Case("bytes", Vectors.bytes(9000, 130, 1), Metric.L2, ElementType.UINT8, shape),
                new Case(
                    "byte products",
                    Vectors.bytes(9000, 31, 1),
                    Metric.IP,
                    ElementType.UINT8,
                    shape),
                new Case(
                    "wide halves",
                    Vectors.embeddings(9000, 2050, 1),
                    Metric.COSINE,
                    ElementType.FLOAT16,
                    shape)))
        .toList();
  }

  /** A T4 has the least shared memory of all supported cards. */
  @ParameterizedTest
  @ValueSource(ints = {768, Limits.MAX_DIMENSION})
  void buildsAndSearchesWithinTheSharedMemoryOfAT4(int dimension) {
    float[][] vectors = Vectors.embeddings(2500, dimension, 1);
    Model model = Shards.fit(Arrays.copyOf(vectors, 100), Metric.L2, shape(512, 8, 96));
    Part part = Shards.part(model, vectors);
    try (GpuEngine small = new GpuEngine(0, true, RegionRerank.REGION_BYTES, 64 << 10);
        Shard shard = Shards.complete(small, model, part);
        Shard roomy = Shards.complete(gpu, model, part);
        Batch batch = shard.newBatch(1000)) {
      compareFamilyPasses(roomy, shard);
      batch.load(List.of(Arrays.copyOf(vectors, 1000)), OwnRow.FOUND);
      Effort widest =
          new Effort(10, 16, 25, 200, 10, 1000, Effort.MAX_POOL, Effort.MAX_POOL, 1, false);
      for (int k : new int[] {10, Effort.MAX_POOL}) {
        long[] exact = Shards.toArray(batch.search(Effort.EXACT, k));
        assertThat(Shards.toArray(batch.search(widest.onFullVectors(), k))).isEqualTo(exact);
        assertThat(batch.work().reranked()).isEqualTo(1000L * shard.rows());
        assertThat(batch.search(widest, k).get(0)).isEqualTo(exact[0]);
        assertThat(batch.work().expansions()).isPositive();
      }
    }
  }

  @Test
  void refusesADeviceThatIsNotThere() {
    assertThatThrownBy(() -> new GpuEngine(99))
        .isInstanceOf(GpuException.class)
        .hasMessageStartingWith("there is no GPU 99");
  }

  private static Shard filled(Shard shard, Part part) {
    Shards.put(part, shard, 0);
    return shard;
  }

  private static void compareLists(Shard expected, Shard actual) {
    for (int grid = 0; grid < expected.model().copies().grids(); grid++) {
      List<Lists> pieces = Shards.buildLists(expected, grid, 7);
      assertThat(Shards.buildLists(actual, grid, 7)).usingRecursiveComparison().isEqualTo(pieces);
      Shards.putLists(expected, grid, pieces);
      Shards.putLists(actual, grid, pieces);
    }
  }

  /** Every step runs, whether or not a build would find it worthwhile. */
  private static void compareFamilyPasses(Shard expected, Shard actual) {
    assertThat(actual.countBlurred()).isEqualTo(expected.countBlurred());
    Effort blurred = NeighborPasses.selfSearch(expected.model().settings(), 2).onFullVectors();
    expected.runBlurredPass(blurred, 1);
    actual.runBlurredPass(blurred, 1);
    assertThat(Shards.neighbors(actual))
        .as("the blurred pass")
        .isEqualTo(Shards.neighbors(expected));
    int range = expected.rows() / 7 + 1;
    for (FarSearch search :
        List.of(new FarSearch(range, range, true), new FarSearch(range, expected.rows(), false))) {
      assertThat(actual.findFarEdges(search)).isEqualTo(expected.findFarEdges(search));
      assertThat(Shards.neighbors(actual)).as("%s", search).isEqualTo(Shards.neighbors(expected));
    }
  }

  /** Small shards would have few landmarks or none, so all get five groups of their rows. */
  private static void compareLandmarks(Shard expected, Shard actual) {
    assertThat(Landmarks.draw(actual)).isEqualTo(Landmarks.draw(expected));
    int[] rows = new Random(1).ints(5 * Landmarks.GROUP, 0, expected.rows()).toArray();
    assertThat(actual.distancesToNearest(0, expected.rows(), rows))
        .isEqualTo(expected.distancesToNearest(0, expected.rows(), rows));
    expected.putLandmarks(rows);
    actual.putLandmarks(rows);
  }

  private static void compareSearches(
      Shard cpuShard, Shard gpuShard, List<float[]> queries, OwnRow ownRow) {
    try (Batch expected = cpuShard.newBatch(queries.size());
        Batch actual = gpuShard.newBatch(queries.size() + 3)) {
      expected.load(queries, ownRow);
      actual.load(queries, ownRow);
      for (Effort effort : EFFORTS) {
        for (int k : new int[] {3, effort.exact() ? Limits.MAX_K : effort.rerank()}) {
          long[] hits = Shards.toArray(expected.search(effort, k));
          for (String way : List.of("launched", "as a graph")) {
            assertThat(Shards.toArray(actual.search(effort, k)))
                .as("%s, k %d, %s", effort, k, way)
                .isEqualTo(hits);
          }
        }
        if (!effort.exact()) {
          assertThat(actual.work().reranked()).isEqualTo(expected.work().reranked());
          assertThat(actual.work().expansions()).isEqualTo(expected.work().expansions());
          Effort wholePool = effort.withRerank(effort.pool(), 0);
          assertThat(Shards.toArray(actual.search(wholePool, effort.pool())))
              .isEqualTo(Shards.toArray(expected.search(wholePool, effort.pool())));
        }
      }
    }
  }

  /** Stored vectors, vectors near them, and vectors far outside the data. */
  private static List<float[]> queries(float[][] vectors) {
    float[][] stored = Arrays.copyOf(vectors, Math.min(vectors.length, 12));
    Random random = new Random(1);
    return List.of(
        Vectors.concat(
            stored,
            Vectors.map(stored, x -> x + random.nextGaussian()),
            Vectors.map(stored, x -> -50 * x)));
  }

  private static Tuning shape(int sketchBytes, int sketchBits, int rowLength) {
    return new Tuning(
        sketchBytes, sketchBits, 2, List.of(3.0, 8.0), null, 2, rowLength, null, List.of(0, 2));
  }
}

package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.testing.FamilyData;
import io.octex.lattice.testing.HardData;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.audit.AuditResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The recall that a process with default settings gives from its first query, on either engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LearningContract {
  private static final int ROWS = 12_000;

  private final Map<FamilyData, HardData.Case> data = new EnumMap<>(FamilyData.class);
  private Path folder;

  abstract EngineChoice engine();

  @BeforeAll
  void chooseFolder(@TempDir Path given) {
    folder = given;
  }

  @ParameterizedTest
  @EnumSource(names = {"COPIES", "VARIANTS", "ROUNDED", "CHUNKS", "FORMS"})
  void firstAndLaterQueriesGetTheirRecallAloneAndInBatches(FamilyData kind) throws IOException {
    float[][] queries = data(kind).queries();
    double[][] truth = new double[1000][];
    Arrays.parallelSetAll(
        truth,
        query -> Vectors.nearestDistances(Metric.L2, data(kind).base(), queries[query], 100));

    for (int batch : new int[] {1, 500}) {
      try (OctexIndex index = open(kind)) {
        for (int first : new int[] {0, 500}) {
          for (int k : new int[] {10, 30, 100}) {
            for (double target : new double[] {0.95, 0.99}) {
              SearchOptions options = SearchOptions.k(k).withRecall(target);
              assertThat(missed(index, kind, first, batch, options, truth))
                  .as("from query %d in batches of %d, k %d at %s", first, batch, k, target)
                  .isLessThanOrEqualTo(1.5 * (1 - target));
            }
          }
        }
        assertThat(index.status().auditing().failures()).isZero();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"CHUNKS, 1", "CHUNKS, 500", "FORMS, 1", "FORMS, 500"})
  void easyTrafficLeavesTheNextHardQueriesTheirRecall(FamilyData kind, int batch) throws Exception {
    HardData.Case given = data(kind);
    Random random = new Random(1);
    float[][] easy =
        Vectors.map(
            random.ints(1024, 0, ROWS).mapToObj(row -> given.base()[row]).toArray(float[][]::new),
            x -> x + 0.01 * random.nextGaussian());
    double[][] truth = new double[500][];
    Arrays.parallelSetAll(
        truth,
        query -> Vectors.nearestDistances(Metric.L2, given.base(), given.queries()[query], 10));

    try (OctexIndex index = open(kind)) {
      Audit learned = index.audit(easy, SearchOptions.k(10));
      for (int i = 0; i < 300; i++) {
        index.search(given.base()[0], 10);
      }
      assertThat(learned.raise())
          .as("a walk serves the easy queries")
          .isLessThan(AuditResult.EXACT);

      assertThat(missed(index, kind, 0, batch, SearchOptions.k(10), truth)).isLessThan(0.02);
    }
  }

  /** Their first hits are nearer than those of the audited queries, and yet they are harder. */
  @Test
  void outlyingRowsAndNearCopiesGetTheirRecallAsQueries() throws IOException {
    Random random = new Random(1);
    float[][] dense =
        Matrices.multiply(
            Matrices.gaussian(ROWS + 1024, 4, random), Matrices.gaussian(4, 96, random));
    float[][] outlying = Vectors.map(Matrices.gaussian(500, 96, random), x -> 10 * x);
    float[][] sources = Vectors.map(Matrices.gaussian(20, 96, random), x -> 3 * x + 10);
    DoubleUnaryOperator noise = x -> x + 0.002 * random.nextGaussian();
    float[][] copies =
        Vectors.map(
            IntStream.range(0, 2200).mapToObj(row -> sources[row % 20]).toArray(float[][]::new),
            noise);
    float[][] base =
        Vectors.concat(Arrays.copyOf(dense, ROWS), outlying, Arrays.copyOf(copies, 2000));

    for (float[][] queries :
        List.of(outlying, Vectors.map(outlying, noise), Arrays.copyOfRange(copies, 2000, 2200))) {
      try (OctexIndex index = open("mixed", base)) {
        index.audit(Arrays.copyOfRange(dense, ROWS, dense.length), SearchOptions.k(10));
        Hits hits = index.search(queries, 10).hits();

        assertThat(Vectors.recall(Metric.L2, base, queries, hits, 10)).isGreaterThan(0.985);
      }
    }
  }

  /**
   * Their hits are no further away than those of the audited queries, which lie among other rows or
   * far outside those.
   */
  @ParameterizedTest
  @ValueSource(doubles = {0, 4})
  void queriesAmongMoreDirectionsGetTheirRecall(double offset) throws IOException {
    Random random = new Random(1);
    int rows = ROWS / 2;
    float[][] few =
        Matrices.multiply(
            Matrices.gaussian(rows + 1024, 4, random), Matrices.gaussian(4, 96, random));
    float[][] many = Vectors.map(Matrices.gaussian(rows + 500, 96, random), x -> 0.4 * x + 1);
    float[][] base = Vectors.concat(Arrays.copyOf(few, rows), Arrays.copyOf(many, rows));
    float[][] queries = Arrays.copyOfRange(many, rows, many.length);

    try (OctexIndex index = open("directions", base)) {
      index.audit(
          Vectors.map(Arrays.copyOfRange(few, rows, few.length), x -> x - offset),
          SearchOptions.k(10));
      Hits hits = index.search(queries, 10).hits();

      assertThat(Vectors.recall(Metric.L2, base, queries, hits, 10)).isGreaterThan(0.985);
    }
  }

  @Test
  void queriesForUpsertedRowsLeaveTheBuiltOnesTheirRecall() throws IOException {
    HardData.Case given = data(FamilyData.CHUNKS);
    float[][] queries = Arrays.copyOf(given.queries(), 500);
    float[][] elsewhere = Vectors.map(Arrays.copyOf(given.base(), 3000), x -> x + 20);
    long[] ids = LongStream.range(ROWS, ROWS + elsewhere.length).toArray();

    try (OctexIndex index = open("upserted", given.base())) {
      new IndexUpdater(folder.resolve("upserted").toString())
          .upsert(Upsert.of(ids, elsewhere).withLabel("model-0a"));
      index.refresh();
      index.audit(Vectors.map(given.queries(), x -> x + 20), SearchOptions.k(10));

      assertThat(
              Vectors.recall(
                  Metric.L2, given.base(), queries, index.search(queries, 10).hits(), 10))
          .isGreaterThan(0.98);
    }
  }

  /** The share of their true hits that 500 queries miss. */
  private double missed(
      OctexIndex index,
      FamilyData kind,
      int first,
      int batch,
      SearchOptions options,
      double[][] truth) {
    HardData.Case given = data(kind);
    int k = options.k();
    int found = 0;
    for (int from = first; from < first + 500; from += batch) {
      Hits hits =
          index.search(Arrays.copyOfRange(given.queries(), from, from + batch), options).hits();
      for (int at = 0; at < batch * k; at++) {
        float[] hit = given.base()[(int) hits.id(at / k, at % k)];
        double distance = Vectors.distance(Metric.L2, hit, given.queries()[from + at / k]);
        // Rows that are one vector but for rounding tie in float32.
        found += distance <= truth[from + at / k][k - 1] * (1 + 1e-6) ? 1 : 0;
      }
    }
    return 1 - found / (500.0 * k);
  }

  private synchronized HardData.Case data(FamilyData kind) {
    return data.computeIfAbsent(kind, each -> kind.make(ROWS, 1000));
  }

  private OctexIndex open(FamilyData kind) throws IOException {
    return open(kind.name(), data(kind).base());
  }

  private OctexIndex open(String name, float[][] base) throws IOException {
    Indexes indexes = new Indexes(folder.resolve(name), Calibration.Source.ROWS);
    if (!Files.exists(indexes.folder())) {
      indexes.store("0a", base, 0, 1);
      indexes.promote("0a");
    }
    return OctexIndex.open(indexes.location(), OpenOptions.defaults().withEngine(engine()));
  }
}

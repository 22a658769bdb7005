package io.octex.lattice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Calibrator;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What every engine must do with default settings. -Doctex.hardRows sets the size of the data. */
public abstract class HardDataContract {
  private static final int ROWS = Integer.getInteger("octex.hardRows", 8000);
  private static final int FAMILY_ROWS = 12_000;
  private static final int K = 10;

  protected abstract Engine openEngine();

  @ParameterizedTest
  @EnumSource(HardData.class)
  void reachesItsRecallOnFreshQueries(HardData kind, TestReporter reporter) {
    HardData.Case data = kind.make(ROWS);
    Model model = Shards.fit(data.base(), kind.metric, Tuning.AUTOMATIC);
    Part part = Shards.part(model, data.base());

    try (Engine engine = openEngine();
        Shard shard = Shards.complete(engine, model, part)) {
      Effort effort = fitted(shard, Arrays.copyOf(Shards.sample(data.base()).vectors(), 500));
      double recall =
          Vectors.recall(
              kind.metric,
              data.base(),
              data.queries(),
              search(shard, part, data.queries(), effort),
              K);
      reporter.publishEntry(kind.name(), recall + " with " + effort);

      assertThat(recall).as("recall with %s", effort).isGreaterThanOrEqualTo(0.985);
      assertThat(effort.exact() && kind.need == HardData.Need.INDEX)
          .as("falls back on exact search")
          .isFalse();
      if (kind.metric != Metric.IP) {
        float[][] stored = Arrays.copyOf(data.base(), 2001);
        Hits hits = search(shard, part, stored, effort);
        for (int row = 0; row < stored.length; row++) {
          assertThat(Vectors.distance(kind.metric, stored[row], data.base()[(int) hits.id(row, 0)]))
              .as("row %d from its first hit", row)
              .isLessThan(1e-14);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("familiesAndMetrics")
  void reachesItsRecallOnQueriesFromNoFamily(
      FamilyData kind, Metric metric, TestReporter reporter) {
    HardData.Case data = kind.make(Math.max(FAMILY_ROWS, ROWS), 1000);
    float[][] others = Arrays.copyOfRange(data.queries(), 500, 1000);
    Model model = Shards.fit(data.base(), metric, Tuning.AUTOMATIC);
    Part part = Shards.part(model, data.base());

    try (Engine engine = openEngine();
        Shard shard = Shards.complete(engine, model, part)) {
      Effort effort = fitted(shard, Arrays.copyOf(data.queries(), 500));
      double[] recalls =
          Vectors.recalls(metric, data.base(), others, search(shard, part, others, effort), K);
      double recall = Arrays.stream(recalls).average().orElseThrow();
      reporter.publishEntry(kind + " by " + metric, recall + " with " + effort);

      assertThat(effort.exact()).as("falls back on exact search").isFalse();
      assertThat(recall).as("recall with %s", effort).isGreaterThanOrEqualTo(0.985);
      // The effort is fitted to the mean alone, so as many queries may get lost as hits may.
      assertThat(Arrays.stream(recalls).filter(each -> each < 0.5).count())
          .as("queries with under half of their hits")
          .isLessThanOrEqualTo((long) (0.015 * recalls.length));
    }
  }

  /** The runtime's tests of learning search the other kinds by l2. */
  static Stream<Arguments> familiesAndMetrics() {
    return Arrays.stream(FamilyData.values())
        .flatMap(
            kind ->
                Arrays.stream(Metric.values())
                    .filter(metric -> metric != Metric.L2 || kind == FamilyData.LARGE_FAMILIES)
                    .map(metric -> Arguments.of(kind, metric)));
  }

  private static Effort fitted(Shard shard, float[][] queries) {
    Calibrator calibrator = new Calibrator(shard, 1, Calibration.Source.QUERIES, 0.99);
    return calibrator.pointsFor(K, List.of(queries), 1, 0.99).get(0).effort();
  }

  private static Hits search(Shard shard, Part part, float[][] queries, Effort effort) {
    try (Batch batch = shard.newBatch(queries.length)) {
      batch.load(List.of(queries), Batch.OwnRow.FOUND);
      LongBuffer answers = batch.search(effort, K);
      Ids ids = new Ids(IdType.INT64);
      for (int query = 0; query < queries.length; query++) {
        IntStream.range(query * K, query * K + K)
            .map(at -> Candidates.row(answers.get(at)))
            .flatMap(row -> IntStream.range(part.idStarts()[row], part.idStarts()[row + 1]))
            .limit(K)
            .forEach(id -> ids.add(part.ids(), id));
      }
      return new Hits(
          IntStream.rangeClosed(0, queries.length).map(query -> query * K).toArray(),
          ids.type(),
          IntStream.range(0, ids.size()).mapToLong(ids::number).toArray(),
          new double[ids.size()]);
    }
  }
}

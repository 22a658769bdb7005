package io.octex.lattice.calibrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.calibrate.Trial.Outcome;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarginTest {
  @ParameterizedTest
  @CsvSource({
    "0.996, 0.999, 0, 0.992, true",
    "1, 0.991, 0.004, 0.991, true",
    "1, 0.991, 0.006, 0.991, false"
  })
  void theRowsMissesAndTheStandInsLostQueriesCountTwice(
      double rows, double standIns, double lost, double expected, boolean few) {
    Outcome combined =
        Margin.combine(List.of(outcome(rows, 0)), List.of(outcome(standIns, lost))).get(0);

    assertThat(combined.recall()).isCloseTo(expected, within(1e-9));
    assertThat(Margin.losesFew(combined, 0.99)).isEqualTo(few);
  }

  @ParameterizedTest
  @CsvSource({"40, true", "1000, false"})
  void aFewRealQueriesDoNotTakeTheLeastSlackAway(int queries, boolean kept) {
    float[][] rows = Vectors.embeddings(3000, 96, 1);
    Model model = Shards.fit(rows, Metric.L2, Tuning.AUTOMATIC);
    Shard shard = Shards.complete(new CpuEngine(2), model, Shards.part(model, rows));

    Effort effort =
        new Calibrator(shard, 1, Calibration.Source.QUERIES, 0.99)
            .runForUsualK(List.of(Vectors.embeddings(queries, 96, 2)))
            .effort(0.99, 10);

    assertThat(effort.exact()).isFalse();
    assertThat(Margin.allows(effort, 0.99)).isEqualTo(kept);
  }

  private static Outcome outcome(double recall, double lost) {
    return new Outcome(Effort.EXACT, recall, recall, lost, 0, 0);
  }
}

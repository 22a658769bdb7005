package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EffortControllerTest {
  private final Random random = new Random(1);
  private final EffortController controller = new EffortController(0.99, 0);

  @Test
  void trafficThatGetsItsRecallIsLeftAlone() {
    for (int round = 0; round < 300; round++) {
      controller.observe(traffic(64, 0.005));
      assertThat(controller.state().raise()).isZero();
    }
    assertThat(controller.state().estimate().recall()).isCloseTo(0.995, within(0.002));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.016, 0.05, 0.5})
  void aShortfallIsMadeUpAndTheRaiseIsTakenBack(double missed) {
    for (int round = 0; round < 40; round++) {
      controller.observe(traffic(64, missed));
    }
    assertThat(missed / (1 << controller.state().raise())).isBetween(0.002, 0.0135);

    for (int round = 0; round < 60; round++) {
      controller.observe(traffic(64, 0.003));
    }
    assertThat(controller.state().raise()).isZero();
  }

  @Test
  void onlyAnAuditOnDemandGoesAsFarAsExactSearch() {
    IntFunction<RecallEstimate> hopeless =
        raise ->
            raise == EffortSteps.EXACT
                ? new RecallEstimate(100, 0, 0)
                : new RecallEstimate(100, 50, 25);
    controller.observe(hopeless);
    controller.observe(hopeless);
    assertThat(controller.state().raise()).isEqualTo(EffortSteps.LAST_WALK);

    assertThat(
            controller
                .settle(Collections.nCopies(100, new float[1]), 0.99, some -> hopeless)
                .raise())
        .isEqualTo(EffortSteps.EXACT);
  }

  @Test
  void anAuditOnDemandTakesMoreQueriesOnlyWhileInDoubt() {
    List<float[]> queries = Collections.nCopies(2048, new float[1]);

    assertThat(
            controller
                .settle(queries, 0.99, some -> traffic(some.size(), 0.001))
                .estimate()
                .queries())
        .isEqualTo(512);
    assertThat(
            controller
                .settle(
                    queries,
                    0.99,
                    some ->
                        raise ->
                            new RecallEstimate(
                                some.size(), some.size() / 102.0, some.size() / 102.0))
                .estimate()
                .queries())
        .isEqualTo(2048);
  }

  /** Queries that miss each of ten hits by a chance that every step halves. */
  private IntFunction<RecallEstimate> traffic(int queries, double missed) {
    double[][] luck = new double[queries][];
    Arrays.setAll(luck, query -> random.doubles(10).toArray());
    return raise ->
        Arrays.stream(luck)
            .map(
                hits ->
                    RecallEstimate.of(
                        Arrays.stream(hits).filter(hit -> hit < missed / (1 << raise)).count()
                            / 10.0))
            .reduce(RecallEstimate.EMPTY, RecallEstimate::plus);
  }
}

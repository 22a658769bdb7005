package io.octex.runtime.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a query walks or scans on each kind of engine, among ten million rows of 256 bytes. */
class FilterPlannerTest {
  private static final double ROWS = 1e7;
  private static final Effort EFFORT = new Effort(0, 16, 8, 100, 10, 0.1f, 96, 20, 0.1f, false);
  private static final Map<String, EngineCosts> ENGINES =
      Map.of(
          "cpu",
          EngineCosts.CPU,
          "gpu",
          EngineCosts.GPU,
          "host",
          EngineCosts.GPU_WITH_HOST_VECTORS);

  @ParameterizedTest
  @CsvSource({
    "gpu,  1,     false, true",
    "gpu,  0.1,   false, true",
    "gpu,  0.012, false, false",
    "host, 0.012, false, true",
    "gpu,  0.02,  false, true",
    "gpu,  0.02,  true,  false",
    "cpu,  0.001, false, false",
    "host, 0.001, false, false"
  })
  void walksUnlessAScanIsCheaperOrNoWalkIsDeepEnough(
      String engine, double share, boolean inBulk, boolean walks) {
    assertThat(planner(engine).first(passing(share), inBulk).isPresent()).isEqualTo(walks);
  }

  @Test
  void aWalkThatFindsTooFewGoesDeeperAndInTheEndScans() {
    FilterPlanner planner = planner("gpu");
    FilterPlanner.Walk first = planner.first(passing(0.5), false).orElseThrow();

    FilterPlanner.Walk second = planner.after(first, 3, passing(0.5), false).orElseThrow();

    assertThat(first.nearest()).isGreaterThan(20);
    assertThat(second.nearest()).isGreaterThan(3 * first.nearest());
    assertThat(planner.after(second, 0, passing(0.5), false)).isEmpty();
  }

  private static FilterPlanner planner(String engine) {
    Goal goal =
        new Goal(
            null,
            10,
            null,
            new Calibration.Point(10, 0.99, 0.99, 150_000, EFFORT),
            Batch.OwnRow.FOUND);
    return new FilterPlanner(goal, ENGINES.get(engine), 256, 1);
  }

  private static QueryFilter passing(double share) {
    return new QueryFilter(List.of(), share < 1, share, (long) (share * ROWS), share * ROWS);
  }
}

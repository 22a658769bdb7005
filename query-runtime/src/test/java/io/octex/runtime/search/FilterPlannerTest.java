package io.octex.runtime.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import java.util.ArrayList;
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
    "gpu,  1,      FILTER, walk",
    "gpu,  0.5,    FILTER, walk",
    "gpu,  0.1,    NONE,   walk",
    "gpu,  0.05,   FILTER, sketches",
    "gpu,  0.01,   ROWS,   sketches",
    "gpu,  0.01,   NONE,   sketches",
    "gpu,  0.001,  NONE,   exact",
    "gpu,  0.0001, FILTER, exact",
    "host, 0.001,  NONE,   sketches",
    "cpu,  0.1,    ROWS,   walk",
    "cpu,  0.001,  NONE,   exact"
  })
  void takesTheCheapestWay(String engine, double share, Sharing sharing, String way) {
    Effort effort = planner(engine, EFFORT).first(passing(share), sharing).effort();

    assertThat(effort.walks() ? "walk" : effort.exact() ? "exact" : "sketches").isEqualTo(way);
  }

  /** The figures are those of six million wide rows, where walking is twice as fast at a tenth. */
  @ParameterizedTest
  @CsvSource({"0.1, true", "0.05, false"})
  void wideRowsWithLandmarksAreWalkedDownToATenth(double share, boolean walks) {
    Effort effort = new Effort(0.04f, 16, 8, 64, 10, 0.086f, 64, 16, 0.06f, false);
    FilterPlanner planner =
        new FilterPlanner(
            goal(effort, 500_000),
            EngineCosts.GPU,
            new FilterPlanner.Layout(1536, 256, 1, 16_384, 1));
    long rows = 5_800_000;
    QueryFilter filter =
        new QueryFilter(List.of(), true, rows, (long) (share * rows), share * rows);

    assertThat(planner.first(filter, Sharing.FILTER).effort().walks()).isEqualTo(walks);
  }

  @Test
  void anUnsureQueryWalksDeeperOnceThenScansEverDeeperAndEndsExactly() {
    FilterPlanner planner = planner("gpu", EFFORT);
    List<Effort> tries = new ArrayList<>();

    FilterPlanner.Plan plan = planner.first(passing(0.5), Sharing.NONE);
    for (; !plan.effort().exact(); plan = planner.after(plan, passing(0.5), Sharing.NONE)) {
      tries.add(plan.effort());
    }

    assertThat(tries).extracting(Effort::walks).containsExactly(true, true, false, false, false);
    assertThat(tries.get(1).pool()).isGreaterThan(2 * tries.get(0).pool());
    assertThat(tries.subList(2, 5)).extracting(Effort::rerank).containsExactly(168, 672, 2048);
  }

  @Test
  void rowsThatSketchesCannotTellApartAreNeverScannedByThem() {
    FilterPlanner planner = planner("gpu", EFFORT.onFullVectors());

    assertThat(planner.first(passing(0.005), Sharing.ROWS).effort()).isEqualTo(Effort.EXACT);
  }

  @Test
  void aFilterThatNothingPassesIsNotWalked() {
    assertThat(planner("cpu", EFFORT).first(passing(0), Sharing.NONE).effort())
        .isEqualTo(Effort.EXACT);
  }

  private static FilterPlanner planner(String engine, Effort effort) {
    return new FilterPlanner(
        goal(effort, 150_000), ENGINES.get(engine), new FilterPlanner.Layout(256, 128, 1, 0, 1));
  }

  private static Goal goal(Effort effort, double cost) {
    Calibration.Point point = new Calibration.Point(10, 0.99, 0.99, cost, effort);
    return new Goal(null, 10, null, null, point, Batch.OwnRow.FOUND, true);
  }

  private static QueryFilter passing(double share) {
    return new QueryFilter(List.of(), share < 1, (long) ROWS, (long) (share * ROWS), share * ROWS);
  }
}

package io.octex.runtime.audit;

import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Decides by how many steps the effort for one k and recall is raised. The raise goes up at once
 * when queries clearly fall short, and comes down a step at a time once the step below has proved
 * enough. Searches read it without a lock; audits run one at a time.
 */
final class EffortController {
  /** The recall is measured over about this many recent queries. */
  private static final int WINDOW = 2048;

  /** The fewest queries that can show a slight shortfall, or that a lower step is enough. */
  private static final int EVIDENCE = 256;

  /**
   * Once there is enough evidence, a shortfall above this share of the misses allowed raises the
   * effort.
   */
  private static final double TOLERANCE = 0.3;

  private static final double LEAST_TOLERANCE = 0.003;

  /**
   * The queries that an audit on demand starts with. It doubles them for as long as it is in doubt.
   */
  private static final int FIRST_QUERIES = 512;

  /** A raise, and the recall that was measured with it. */
  record State(int raise, RecallEstimate estimate) {}

  private final double target;
  private volatile State state;
  private RecallEstimate stepBelow = RecallEstimate.EMPTY;

  EffortController(double target, int raise) {
    this.target = target;
    state = new State(raise, RecallEstimate.EMPTY);
  }

  State state() {
    return state;
  }

  /**
   * Adjusts the raise to a sample of the traffic. The function measures that sample's recall at a
   * raise.
   */
  synchronized void observe(IntFunction<RecallEstimate> sample) {
    int raise = state.raise();
    RecallEstimate latest = sample.apply(raise);
    RecallEstimate recent = state.estimate().plus(latest).fadedTo(WINDOW);
    if (raise < EffortSteps.LAST_WALK && (fallsShort(latest) || fallsShort(recent))) {
      state =
          climb(sample, raise + 1, EffortSteps.LAST_WALK, estimate -> estimate.recall() >= target);
      stepBelow = RecallEstimate.EMPTY;
      return;
    }
    stepBelow =
        raise == 0
            ? RecallEstimate.EMPTY
            : stepBelow.plus(sample.apply(raise - 1)).fadedTo(2 * EVIDENCE);
    if (stepBelow.queries() >= EVIDENCE && stepBelow.recall() - stepBelow.error(0) >= target) {
      state = new State(raise - 1, stepBelow);
      stepBelow = RecallEstimate.EMPTY;
    } else {
      state = new State(raise, recent);
    }
  }

  /**
   * Finds the least raise with which queries in a random order reach a recall, up to exact search.
   *
   * @param compare gives the recall that some of the queries get at each raise
   */
  synchronized <Q> State settle(
      List<Q> queries, double recall, Function<List<Q>, IntFunction<RecallEstimate>> compare) {
    List<IntFunction<RecallEstimate>> samples = new ArrayList<>();
    IntFunction<RecallEstimate> all =
        raise ->
            samples.stream()
                .map(sample -> sample.apply(raise))
                .reduce(RecallEstimate.EMPTY, RecallEstimate::plus);
    State found = new State(0, RecallEstimate.EMPTY);
    for (int taken = 0; taken < queries.size(); ) {
      int end = Math.min(queries.size(), Math.max(FIRST_QUERIES, 2 * taken));
      samples.add(compare.apply(queries.subList(taken, end)));
      taken = end;
      // While there are more queries to take, a shortfall that may be chance raises nothing.
      double errors = end == queries.size() ? 0 : 2;
      found =
          climb(
              all,
              found.raise(),
              EffortSteps.EXACT,
              estimate -> estimate.recall() + errors * estimate.error(1) >= recall);
      if (found.estimate().recall() >= recall
          && found.estimate().recall() - 2 * found.estimate().error(1)
              >= recall - LEAST_TOLERANCE) {
        break;
      }
    }
    state = found;
    stepBelow = RecallEstimate.EMPTY;
    return found;
  }

  private boolean fallsShort(RecallEstimate estimate) {
    double tolerance = Math.max(LEAST_TOLERANCE, TOLERANCE * (1 - target));
    return estimate.recall() + 2 * estimate.error(0.5) < target
        || (estimate.queries() >= 2 * EVIDENCE && estimate.recall() < target - tolerance);
  }

  private static State climb(
      IntFunction<RecallEstimate> sample, int first, int last, Predicate<RecallEstimate> enough) {
    for (int raise = first; ; raise++) {
      RecallEstimate estimate = sample.apply(raise);
      if (enough.test(estimate) || raise >= last) {
        return new State(raise, estimate);
      }
    }
  }
}

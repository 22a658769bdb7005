package io.octex.runtime.audit;

import io.octex.lattice.calibrate.EffortSteps;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Keeps the raise of one k and recall at what its queries need. It goes up at once on clear
 * evidence, and comes down a step at a time once the step below has proved enough. Searches only
 * read the raise; audits take turns.
 */
public final class Governor {
  /** How many recent queries the recall is of. */
  private static final int WINDOW = 2048;

  /** The fewest queries that can show a slight shortfall, or that a lower step is enough. */
  private static final int EVIDENCE = 256;

  /** A shortfall that is put up with while it may be chance, as a share of the misses allowed. */
  private static final double TOLERANCE = 0.3;

  private static final double LEAST_TOLERANCE = 0.003;

  /**
   * The queries that an audit on demand starts with. It doubles them for as long as it is in doubt.
   */
  private static final int FIRST_QUERIES = 512;

  /** A raise, and the recall that was measured with it. */
  public record State(int raise, RecallEstimate tally) {}

  private final double target;
  private volatile State state;
  private RecallEstimate stepBelow = RecallEstimate.EMPTY;

  public Governor(double target, int raise) {
    this.target = target;
    state = new State(raise, RecallEstimate.EMPTY);
  }

  public State state() {
    return state;
  }

  /** Takes a sample of the traffic, as the recall that it gets at each raise. */
  public synchronized void observe(IntFunction<RecallEstimate> sample) {
    int raise = state.raise();
    RecallEstimate latest = sample.apply(raise);
    RecallEstimate recent = state.tally().plus(latest).fadedTo(WINDOW);
    if (raise < EffortSteps.LAST_WALK && (fallsShort(latest) || fallsShort(recent))) {
      state = climb(sample, raise + 1, EffortSteps.LAST_WALK, tally -> tally.recall() >= target);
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
  public synchronized State settle(
      List<float[]> queries,
      double recall,
      Function<List<float[]>, IntFunction<RecallEstimate>> compare) {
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
              tally -> tally.recall() + errors * tally.error(1) >= recall);
      if (found.tally().recall() >= recall
          && found.tally().recall() - 2 * found.tally().error(1) >= recall - LEAST_TOLERANCE) {
        break;
      }
    }
    state = found;
    stepBelow = RecallEstimate.EMPTY;
    return found;
  }

  private boolean fallsShort(RecallEstimate tally) {
    double tolerance = Math.max(LEAST_TOLERANCE, TOLERANCE * (1 - target));
    return tally.recall() + 2 * tally.error(0.5) < target
        || (tally.queries() >= 2 * EVIDENCE && tally.recall() < target - tolerance);
  }

  private static State climb(
      IntFunction<RecallEstimate> sample, int first, int last, Predicate<RecallEstimate> enough) {
    for (int raise = first; ; raise++) {
      RecallEstimate tally = sample.apply(raise);
      if (enough.test(tally) || raise >= last) {
        return new State(raise, tally);
      }
    }
  }
}

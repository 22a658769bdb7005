package io.octex.runtime;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.audit.Comparison;
import io.octex.runtime.audit.Governor;
import io.octex.runtime.audit.Reservoir;
import io.octex.runtime.internal.Found;
import io.octex.runtime.internal.Goal;
import io.octex.runtime.internal.LoadedIndex;
import io.octex.runtime.internal.Mask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The audits of one version under one calibration: a governor for each point that searches use, and
 * a sample of their queries, which stays in memory. Safe for many threads.
 */
final class Audits {
  private record Key(int k, double target) {
    static Key of(Goal goal) {
      Calibration.Point point = goal.point();
      return new Key(point.k(), point.target());
    }
  }

  private record Sampled(Key key, float[] query) {}

  private final LoadedIndex index;
  private final Map<Key, Governor> governors = new ConcurrentHashMap<>();
  private final @Nullable Reservoir<Sampled> sample;

  Audits(LoadedIndex index, boolean background) {
    this.index = index;
    sample = background ? new Reservoir<>(index.auditRound(), new Random()) : null;
  }

  /** Starts from the raises of an earlier version, whose traffic this one is about to get. */
  void takeRaisesFrom(Audits earlier) {
    earlier.governors.forEach(
        (key, governor) ->
            governors.put(key, new Governor(key.target(), governor.state().raise())));
  }

  /** Searches with the raise that the goal's queries have proved to need. */
  Found search(float[][] queries, Goal goal) {
    Key key = Key.of(goal);
    Governor governor = governors.get(key);
    Found found =
        index.search(
            Arrays.asList(queries),
            governor == null ? goal : goal.raisedTo(governor.state().raise()));
    if (sample != null && !goal.point().effort().exact()) {
      sample.offer(queries.length, query -> new Sampled(key, queries[query].clone()));
    }
    return found;
  }

  /** Audits the queries that were sampled since the last round, and returns their number. */
  int auditSample(Mask undeleted, Calibration calibration) {
    List<Sampled> taken = sample == null ? List.of() : sample.drain();
    taken.stream()
        .collect(
            Collectors.groupingBy(
                Sampled::key, Collectors.mapping(Sampled::query, Collectors.toList())))
        .forEach(
            (key, queries) ->
                governor(key)
                    .observe(
                        new Comparison(
                                index,
                                queries,
                                new Goal(key.k(), key.target(), undeleted, calibration, 0))
                            ::at));
    return taken.size();
  }

  /** Sets the goal's raise from these queries alone, whatever it was before. */
  Audit audit(float[][] queries, Goal goal) {
    InvalidInputException.check(queries.length > 0, "an audit needs at least one query");
    if (goal.point().effort().exact()) {
      return new Audit(goal.k(), goal.recall(), 1, 0, 0);
    }
    List<float[]> shuffled = new ArrayList<>(Arrays.asList(queries));
    Collections.shuffle(shuffled, new Random(0));
    Governor.State state =
        governor(Key.of(goal))
            .settle(
                shuffled.subList(0, Math.min(queries.length, Audit.MAX_QUERIES)),
                goal.recall(),
                some -> new Comparison(index, some, goal)::at);
    return audit(goal.k(), goal.recall(), state);
  }

  /** Those that have measured anything, by rising k and target. */
  List<Audit> results() {
    return governors.entrySet().stream()
        .map(each -> audit(each.getKey().k(), each.getKey().target(), each.getValue().state()))
        .filter(audit -> audit.queries() > 0)
        .sorted(Comparator.comparingInt(Audit::k).thenComparingDouble(Audit::target))
        .toList();
  }

  private Governor governor(Key key) {
    return governors.computeIfAbsent(key, each -> new Governor(each.target(), 0));
  }

  private static Audit audit(int k, double target, Governor.State state) {
    return new Audit(
        k, target, state.tally().recall(), Math.round(state.tally().queries()), state.raise());
  }
}

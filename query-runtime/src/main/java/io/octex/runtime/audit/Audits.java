package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.filter.IdMask;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.segment.LoadedVersion;
import java.nio.FloatBuffer;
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
 * The audits of one version under one calibration: a controller for each point that searches use,
 * and a sample of their queries, which stays in memory. Safe for many threads.
 */
public final class Audits {
  /** The most queries that an audit on demand compares. */
  public static final int MAX_QUERIES = 2048;

  /**
   * The queries of a round in the background: enough to pay for a scan of the rows, and few enough
   * to keep it short.
   */
  private static final int GPU_ROUND = 256;

  private static final int CPU_ROUND = 64;

  private record Key(int k, double target) {
    static Key of(Goal goal) {
      Calibration.Point point = goal.point();
      return new Key(point.k(), point.target());
    }
  }

  private record Sampled(Key key, float[] query) {}

  private final LoadedVersion index;
  private final Map<Key, EffortController> controllers = new ConcurrentHashMap<>();
  private final @Nullable Reservoir<Sampled> sample;

  public Audits(LoadedVersion index, boolean background) {
    this.index = index;
    sample =
        background ? new Reservoir<>(index.onGpu() ? GPU_ROUND : CPU_ROUND, new Random()) : null;
  }

  /** Starts from the raises of an earlier version, whose traffic this one is about to get. */
  public void takeRaisesFrom(Audits earlier) {
    earlier.controllers.forEach(
        (key, controller) ->
            controllers.put(key, new EffortController(key.target(), controller.state().raise())));
  }

  /** Searches with the raise that the goal's queries have proved to need. */
  public HitBuffer search(QueryVectors queries, Goal goal) {
    Key key = Key.of(goal);
    EffortController controller = controllers.get(key);
    HitBuffer hits =
        index
            .dispatcher()
            .search(queries, controller == null ? goal : goal.raisedTo(controller.state().raise()));
    if (sample != null && !goal.point().effort().exact()) {
      sample.offer(queries.count(), query -> new Sampled(key, copy(queries, query)));
    }
    return hits;
  }

  /** Audits the queries that were sampled since the last round, and returns their number. */
  public int auditSample(IdMask undeleted, Calibration calibration) {
    List<Sampled> taken = sample == null ? List.of() : sample.drain();
    taken.stream()
        .collect(
            Collectors.groupingBy(
                Sampled::key, Collectors.mapping(Sampled::query, Collectors.toList())))
        .forEach(
            (key, queries) ->
                controller(key)
                    .observe(
                        new Comparison(
                                index,
                                queries,
                                new Goal(key.k(), key.target(), undeleted, calibration, 0))
                            ::at));
    return taken.size();
  }

  /** Sets the goal's raise from these queries alone, whatever it was before. */
  public AuditResult audit(float[][] queries, Goal goal) {
    InvalidInputException.check(queries.length > 0, "an audit needs at least one query");
    if (goal.point().effort().exact()) {
      return new AuditResult(goal.k(), goal.recall(), 1, 0, 0);
    }
    List<float[]> shuffled = new ArrayList<>(Arrays.asList(queries));
    Collections.shuffle(shuffled, new Random(0));
    EffortController.State state =
        controller(Key.of(goal))
            .settle(
                shuffled.subList(0, Math.min(queries.length, MAX_QUERIES)),
                goal.recall(),
                some -> new Comparison(index, some, goal)::at);
    return audit(goal.k(), goal.recall(), state);
  }

  /** The results of each k and target that has been measured, by rising k and target. */
  public List<AuditResult> results() {
    return controllers.entrySet().stream()
        .map(each -> audit(each.getKey().k(), each.getKey().target(), each.getValue().state()))
        .filter(audit -> audit.queries() > 0)
        .sorted(Comparator.comparingInt(AuditResult::k).thenComparingDouble(AuditResult::target))
        .toList();
  }

  private EffortController controller(Key key) {
    return controllers.computeIfAbsent(key, each -> new EffortController(each.target(), 0));
  }

  private float[] copy(QueryVectors queries, int query) {
    float[] copy = new float[index.format().dimension()];
    queries.appendTo(FloatBuffer.wrap(copy), query);
    return copy;
  }

  private static AuditResult audit(int k, double target, EffortController.State state) {
    return new AuditResult(
        k,
        target,
        state.estimate().recall(),
        Math.round(state.estimate().queries()),
        state.raise());
  }
}

package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.QueryConditions;
import io.octex.runtime.segment.LoadedVersion;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /** Filtered searches walk differently, and plain ones could hide their shortfall in a mean. */
  private record Key(int k, double target, boolean filtered) {
    static Key of(Goal goal, boolean filtered) {
      Calibration.Point point = goal.point();
      return new Key(point.k(), point.target(), filtered);
    }
  }

  private record Sampled(Key key, AuditedQuery query) {}

  private final LoadedVersion index;
  private final Map<Key, EffortController> controllers;
  private final @Nullable Reservoir<Sampled> sample;

  public Audits(LoadedVersion index, boolean background) {
    this(index, background, new ConcurrentHashMap<>());
  }

  private Audits(LoadedVersion index, boolean background, Map<Key, EffortController> controllers) {
    this.controllers = controllers;
    this.index = index;
    sample =
        background ? new Reservoir<>(index.onGpu() ? GPU_ROUND : CPU_ROUND, new Random()) : null;
  }

  /**
   * Goes on over the same build with other upserts. The sample starts afresh, since its conditions
   * are for the old segments.
   */
  public Audits over(LoadedVersion next) {
    return next.equals(index) ? this : new Audits(next, sample != null, controllers);
  }

  /** Starts from the raises of an earlier version, whose traffic this one is about to get. */
  public void takeRaisesFrom(Audits earlier) {
    earlier.controllers.forEach(
        (key, controller) ->
            controllers.put(key, new EffortController(key.target(), controller.state().raise())));
  }

  /**
   * Searches with the raise that the goal's queries have proved to need.
   *
   * @param filtered whether the user gave a filter; deletes and leaving out a query's own id are
   *     none
   */
  public HitBuffer search(
      QueryVectors queries, QueryConditions conditions, boolean filtered, Goal goal) {
    Key key = Key.of(goal, filtered);
    EffortController controller = controllers.get(key);
    HitBuffer hits =
        index
            .dispatcher()
            .search(
                queries,
                conditions,
                controller == null ? goal : goal.raisedTo(controller.state().raise()));
    if (sample != null && !goal.point().effort().exact()) {
      sample.offer(
          queries.count(), query -> new Sampled(key, copy(queries, conditions, query, goal)));
    }
    return hits;
  }

  /** Audits the queries that were sampled since the last round, and returns their number. */
  public int auditSample(Calibration calibration) {
    List<Sampled> taken = sample == null ? List.of() : sample.drain();
    taken.stream()
        .collect(
            Collectors.groupingBy(
                Sampled::key, Collectors.mapping(Sampled::query, Collectors.toList())))
        .forEach(
            (key, queries) ->
                controller(key)
                    .observe(
                        new Comparison(index, queries, key.k(), key.target(), calibration)::at));
    return taken.size();
  }

  /** Sets the goal's raise from these queries alone, whatever it was before. */
  public AuditResult audit(
      float[][] queries, QueryConditions conditions, boolean filtered, Goal goal) {
    InvalidInputException.check(queries.length > 0, "an audit needs at least one query");
    if (goal.point().effort().exact()) {
      return new AuditResult(goal.k(), goal.recall(), filtered, 1, 0, 0);
    }
    List<Integer> shuffled = new ArrayList<>(IntStream.range(0, queries.length).boxed().toList());
    Collections.shuffle(shuffled, new Random(0));
    List<AuditedQuery> chosen =
        shuffled.stream()
            .limit(MAX_QUERIES)
            .map(
                query ->
                    new AuditedQuery(queries[query], conditionsOf(conditions, query), goal.mask()))
            .toList();
    EffortController.State state =
        controller(Key.of(goal, filtered))
            .settle(
                chosen,
                goal.recall(),
                some ->
                    new Comparison(index, some, goal.k(), goal.recall(), goal.calibration())::at);
    return audit(new Key(goal.k(), goal.recall(), filtered), state);
  }

  /** The results of each k and target that has been measured, by rising k and target. */
  public List<AuditResult> results() {
    return controllers.entrySet().stream()
        .map(each -> audit(each.getKey(), each.getValue().state()))
        .filter(audit -> audit.queries() > 0)
        .sorted(
            Comparator.comparingInt(AuditResult::k)
                .thenComparingDouble(AuditResult::target)
                .thenComparing(AuditResult::filtered))
        .toList();
  }

  private EffortController controller(Key key) {
    return controllers.computeIfAbsent(key, each -> new EffortController(each.target(), 0));
  }

  private AuditedQuery copy(
      QueryVectors queries, QueryConditions conditions, int query, Goal goal) {
    float[] copy = new float[index.format().dimension()];
    queries.appendTo(FloatBuffer.wrap(copy), query);
    return new AuditedQuery(copy, conditionsOf(conditions, query), goal.mask());
  }

  private List<Condition> conditionsOf(QueryConditions conditions, int query) {
    return IntStream.range(0, index.shards().ids().size()).mapToObj(conditions.of(query)).toList();
  }

  private static AuditResult audit(Key key, EffortController.State state) {
    return new AuditResult(
        key.k(),
        key.target(),
        key.filtered(),
        state.estimate().recall(),
        Math.round(state.estimate().queries()),
        state.raise());
  }
}

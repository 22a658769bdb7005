package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.search.EngineCosts;
import io.octex.runtime.search.HitBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What an open index has learned of one build: a {@link Learner} for each kind of search. All
 * snapshots of the build share it, whatever their upserts and deletes, and the next build inherits
 * its samples. Those stay in memory. Safe for many threads.
 */
public final class Audits {
  /** The most queries that an effort is fitted to. */
  public static final int MAX_QUERIES = 4096;

  /** The heap for the samples of all kinds. Each gets the least that it needs in any case. */
  private static final long SAMPLE_BYTES = 64 << 20;

  /** The hits of a sample. The more a query has, the more it tells, and the more it costs. */
  private static final int SAMPLE_HITS = 1 << 18;

  private final AuditThread thread;
  private final boolean automatic;
  private final Map<Kind, Learner> learners = new ConcurrentHashMap<>();

  /** Unless it is {@code automatic}, it learns only from {@link #audit(BoundCall)}. */
  public Audits(AuditThread thread, boolean automatic) {
    this.thread = thread;
    this.automatic = automatic;
  }

  public HitBuffer search(BoundCall call) {
    return automatic && !call.isExact()
        ? learner(call.kind(), call.corpus()).search(call)
        : call.search(unchecked(call));
  }

  /** The effort that was last learned for a call's kind, or else the stored or the generous one. */
  public Calibration.Point unchecked(BoundCall call) {
    Kind kind = call.kind();
    if (call.isExact()) {
      return Calibration.Point.exact(kind.k(), kind.target());
    }
    return Optional.ofNullable(learners.get(kind))
        .map(learner -> learner.evidence().lesson())
        .map(Lesson::point)
        .or(() -> call.corpus().headStart(kind))
        .orElseGet(() -> call.corpus().generous(kind));
  }

  /** Sets the effort of a call's kind from its queries alone, whatever it was before. */
  public AuditResult audit(BoundCall call) {
    InvalidInputException.check(call.count() > 0, "an audit needs at least one query");
    call.check();
    Kind kind = call.kind();
    if (call.isExact()) {
      return new AuditResult(kind, 1, 0, 0);
    }
    Corpus corpus = call.corpus();
    List<SampledQuery> queries =
        call.spread(Math.min(call.count(), capacity(kind, corpus.costs(), 0)))
            .mapToObj(call::copy)
            .toList();
    Lesson lesson = learner(kind, corpus).settle(corpus, queries);
    return AuditResult.of(kind, lesson.point(), lesson.estimate(), corpus.calibration());
  }

  /** Fits to the samples of an earlier build, whose traffic this one is about to get. */
  public void inherit(Audits earlier, Corpus corpus) {
    if (corpus.rows().shards().built().isEmpty()) {
      return;
    }
    VectorFormat format = corpus.rows().format();
    earlier.learners.forEach(
        (kind, teacher) -> {
          List<SampledQuery> queries =
              teacher.evidence().draw().queries().stream()
                  .filter(query -> format.queryFault(query.vector()).isEmpty())
                  .toList();
          if (automatic && !queries.isEmpty()) {
            learner(kind, corpus).evidence().restart(queries);
          } else if (!queries.isEmpty()) {
            thread.attempt(0, () -> learner(kind, corpus).settle(corpus, queries));
          }
        });
    catchUp(corpus);
  }

  /** Does the fits that should not wait for a round. */
  public void catchUp(Corpus corpus) {
    learners.values().forEach(learner -> learner.catchUp(corpus));
  }

  /** Audits the queries that were sampled since the last round. */
  public void round(Corpus corpus) {
    learners.values().forEach(learner -> learner.audit(corpus));
  }

  /** The results of each kind that has been measured, by rising k and target. */
  public List<AuditResult> results(Calibration stored) {
    List<AuditResult> results = new ArrayList<>();
    learners.forEach(
        (kind, learner) -> {
          Lesson known = learner.evidence().lesson();
          if (known != null && known.estimate().queries() > 0) {
            results.add(
                AuditResult.of(kind, known.point(), learner.evidence().estimate(known), stored));
          }
        });
    results.sort(Comparator.comparing(AuditResult::kind, Kind.ORDER));
    return results;
  }

  private Learner learner(Kind kind, Corpus corpus) {
    EngineCosts costs = corpus.costs();
    int dimension = corpus.rows().format().dimension();
    return learners.computeIfAbsent(
        kind, each -> new Learner(kind, thread, () -> capacity(kind, costs, dimension)));
  }

  private int capacity(Kind kind, EngineCosts costs, int dimension) {
    long fitting = SAMPLE_BYTES / Math.max(1, learners.size() * dimension * Float.BYTES);
    long wanted = Math.min(fitting, Math.min(costs.evidence(), SAMPLE_HITS / kind.k()));
    return (int) Math.max(RecallEstimate.queriesFor(kind.target()), wanted);
  }
}

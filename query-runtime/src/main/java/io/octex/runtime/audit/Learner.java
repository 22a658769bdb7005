package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.runtime.search.HitBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Answers one {@link Kind} of search at the effort that its own queries have proved to need, and
 * does the fits and audits that its {@link Evidence} calls for. Safe for many threads.
 */
final class Learner {
  /** A call of so many queries wants speed more than a steady latency, so it may wait for a fit. */
  private static final int WAITING_CALL = 64;

  /** The most queries of one call that the outlook is asked about. */
  private static final int WATCHED = 512;

  /** The queries of an audit, as a share of a sample: enough to pay for a scan of the rows. */
  private static final int AUDITS_PER_SAMPLE = 16;

  private final Kind kind;
  private final AuditThread thread;
  private final Evidence evidence;
  private final Reservoir<SampledQuery> latest;

  /** Held through a fit or an audit. A search takes it only to wait for a fit. */
  private final Object studying = new Object();

  /** Takes the number of queries that its sample may have at the time. */
  Learner(Kind kind, AuditThread thread, IntSupplier capacity) {
    this.kind = kind;
    this.thread = thread;
    evidence = new Evidence(kind.target(), capacity);
    latest = new Reservoir<>(Math.max(64, capacity.getAsInt() / AUDITS_PER_SAMPLE), new Random());
  }

  Evidence evidence() {
    return evidence;
  }

  /** Answers a call, and learns from it. One whose hits end the lesson is answered again. */
  HitBuffer search(BoundCall call) {
    for (int attempt = 0; attempt < 2; attempt++) {
      if (evidence.lesson() == null) {
        gather(call, call::isValid);
      }
      Lesson known = evidence.lesson();
      if (known == null) {
        break;
      }
      HitBuffer hits = call.search(known.point());
      List<Outlook> outlooks = known.watch().outlooks();
      if (outlooks.isEmpty() || holds(known, call, hits)) {
        latest.offer(call.count(), call::copy);
        gather(
            call,
            query ->
                outlooks.isEmpty() || !outlooks.get(0).isEasier(call.reach(hits, query).first()));
        return hits;
      }
      evidence.end(known);
      latest.drain();
    }
    return call.search(withoutLesson(call.corpus()));
  }

  /**
   * Fits, if a fit is due that searches are waiting for, or whose exact search takes little time.
   */
  void catchUp(Corpus corpus) {
    fitIfDue(
        corpus,
        queries -> evidence.lesson() == null || corpus.isQuick(queries * corpus.scan(true)));
  }

  /** One round in the background: audits the latest queries, and fits again if that is due. */
  void audit(Corpus corpus) {
    synchronized (studying) {
      Lesson known = evidence.lesson();
      List<SampledQuery> taken = latest.drain();
      List<SampledQuery> fresh = known == null ? List.of() : evidence.admit(taken);
      if (known != null && !fresh.isEmpty() && !known.point().effort().exact()) {
        Supplier<RecallEstimate> measure = () -> Lesson.measure(corpus, kind, fresh, known.point());
        thread
            .attempt(fresh.size(), measure)
            .ifPresent(found -> evidence.judge(known, fresh, found));
      }
      thread.whenRested(
          () -> {
            if (evidence.due() > 0 || evidence.isStale()) {
              fit(corpus);
            }
          });
    }
  }

  /** Replaces all that is known by what these queries show, up to exact search. */
  Lesson settle(Corpus corpus, List<SampledQuery> queries) {
    synchronized (studying) {
      evidence.restart(queries);
      Evidence.Draw draw = evidence.draw();
      Lesson found =
          draw.queries().size() < RecallEstimate.queriesFor(kind.target())
              ? Lesson.ofFew(corpus, kind, draw.queries())
              : Lesson.fit(corpus, kind, draw, true);
      evidence.learn(draw, found);
      return found;
    }
  }

  /**
   * A stored effort is a guess at these queries too, so it counts only until a lesson has failed.
   */
  private Calibration.Point withoutLesson(Corpus corpus) {
    return corpus
        .headStart(kind)
        .filter(stored -> !stored.effort().exact() && evidence.isFirst())
        .orElseGet(
            () ->
                corpus.isSmall()
                    ? Calibration.Point.exact(kind.k(), kind.target())
                    : corpus.generous(kind));
  }

  private boolean holds(Lesson known, BoundCall call, HitBuffer hits) {
    List<Outlook.Reach> watched =
        call.spread(Math.min(call.count(), WATCHED))
            .mapToObj(query -> call.reach(hits, query))
            .toList();
    return known.watch().holds(watched, kind.filtered());
  }

  /** Adds some of a call's queries to the sample, and sees to the fit that may then be due. */
  private void gather(BoundCall call, IntPredicate wanted) {
    int count = Math.min(call.count(), evidence.room());
    if (count > 0) {
      evidence.gather(
          call.spread(count).filter(wanted).mapToObj(call::copy).toList(), call.count());
    }
    if (call.count() >= WAITING_CALL) {
      fitIfDue(call.corpus(), queries -> isWorthWaiting(call, queries));
    }
    if (count > 0 && evidence.due() > 0) {
      thread.wake();
    }
  }

  /**
   * A call waits for a fit that costs less than its own search. It also waits for a quick first
   * one, without which it would search at the generous effort.
   */
  private boolean isWorthWaiting(BoundCall call, int queries) {
    Corpus corpus = call.corpus();
    Lesson known = evidence.lesson();
    Calibration.Point now = known == null ? withoutLesson(corpus) : known.point();
    double each = now.effort().exact() ? corpus.scan(true) : now.cost();
    return corpus.fit(queries) <= call.count() * each
        || (known == null && corpus.isQuick(corpus.fit(queries)));
  }

  private void fitIfDue(Corpus corpus, IntPredicate affordable) {
    int queries = evidence.due();
    if (queries > 0 && affordable.test(queries)) {
      synchronized (studying) {
        if (evidence.due() > 0) {
          fit(corpus);
        }
      }
    }
  }

  /**
   * Exact search of a large index would stop a service, so the best walk is then the last resort.
   */
  private void fit(Corpus corpus) {
    Evidence.Draw draw = evidence.draw();
    List<SampledQuery> queries = draw.queries();
    if (queries.size() >= RecallEstimate.queriesFor(kind.target())) {
      Supplier<Lesson> fit = () -> Lesson.fit(corpus, kind, draw, corpus.isSmall());
      thread.attempt(queries.size(), fit).ifPresent(found -> evidence.learn(draw, found));
    }
  }
}

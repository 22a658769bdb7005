package io.octex.runtime.audit;

import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.calibrate.Rung;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one {@link Kind} of search: a sample of its queries, the {@link Lesson} that was
 * drawn from it, and how that has fared since. It searches nothing itself. Safe for many threads.
 *
 * <p>At first every query is <em>gathered</em>, and a fit is due each time that the sample has
 * doubled. Once the sample is full, only audits renew it. A lesson that proves wrong ends with its
 * sample, and gathering starts again. Its effort remains a floor until a window of audits calls for
 * a new fit, since its queries may come back. A query that is asked again counts only once.
 */
final class Evidence {
  /** Gathering ends after so many times the queries that are wanted: the rest are repeats. */
  private static final int GATHERED = 4;

  /** A sample must grow by this factor to be worth a last fit. */
  private static final double GROWTH = 1.2;

  /** So many times the allowed misses may be expected, or be found, before a lesson is wrong. */
  static final double TOLERANCE = 1.5;

  /** With fewer than this share of the allowed misses, less effort may do. */
  private static final double SPARE = 0.5;

  private static final int MAX_PATIENCE = 64;

  /**
   * What a fit works on.
   *
   * @param queries in a random order, which depends on nothing but their values
   * @param ended the lesson whose effort is the floor
   * @param era tells whether all was forgotten meanwhile
   */
  record Draw(List<SampledQuery> queries, Rung start, @Nullable Lesson ended, int era) {}

  private final double target;
  private final IntSupplier capacity;

  /** By their fingerprints, from the oldest, each with its latest filter. */
  private final Map<Long, SampledQuery> sample = new LinkedHashMap<>();

  /** The fingerprints of the queries that an audit would learn nothing from. */
  private final Set<Long> judged = new HashSet<>();

  private volatile @Nullable Lesson lesson;
  private @Nullable Lesson ended;
  private Rung start = Rung.LOWEST;
  private int era;
  private boolean gathering = true;
  private int gathered;
  private int fitted;

  /** What the audits of this window found, and how many queries they were offered. */
  private RecallEstimate audited = RecallEstimate.EMPTY;

  private int offered;

  /**
   * The samples' worth of audits before the effort may fall. Each wrong lesson doubles it, so that
   * traffic that comes in turns settles on the effort of its hard turn.
   */
  private int patience = 1;

  /** Takes the number of queries that its sample may have at the time. */
  Evidence(double target, IntSupplier capacity) {
    this.target = target;
    this.capacity = capacity;
  }

  @Nullable Lesson lesson() {
    return lesson;
  }

  /** Whether nothing was forgotten or replaced yet. */
  synchronized boolean isFirst() {
    return era == 0;
  }

  /** What the lesson's sample got, with the latest audits. */
  synchronized RecallEstimate estimate(Lesson known) {
    return known.estimate().plus(audited);
  }

  /** How many more queries are to be gathered. */
  synchronized int room() {
    if (!gathering) {
      return 0;
    }
    int wanted = capacity.getAsInt();
    boolean enough = lesson != null && (gathered >= GATHERED * wanted || GROWTH * fitted > wanted);
    return enough ? 0 : Math.max(0, wanted - sample.size());
  }

  /** Takes the queries that were chosen from so many. */
  synchronized void gather(List<SampledQuery> queries, int looked) {
    queries.forEach(this::add);
    gathered += looked;
  }

  /** How many queries a fit is due for, or 0. */
  synchronized int due() {
    int size = sample.size();
    boolean grown = size >= 2 * fitted || (size >= GROWTH * fitted && room() == 0);
    return gathering && grown && size >= RecallEstimate.queriesFor(target) ? size : 0;
  }

  synchronized Draw draw() {
    return new Draw(List.copyOf(new TreeMap<>(sample).values()), start, ended, era);
  }

  synchronized void learn(Draw draw, Lesson found) {
    if (draw.era() == era) {
      lesson = found;
      start = found.rung();
      fitted = draw.queries().size();
      startWindow();
    }
  }

  /** Forgets all, and starts again from these queries. */
  synchronized void restart(List<SampledQuery> queries) {
    lesson = null;
    ended = null;
    start = Rung.LOWEST;
    era++;
    sample.clear();
    queries.forEach(this::add);
    gathering = true;
    gathered = 0;
    fitted = 0;
  }

  /** Ends a lesson whose {@link Watch} has seen queries of another kind. */
  synchronized void end(Lesson known) {
    if (known.equals(lesson)) {
      refute(known, List.of());
    }
  }

  /**
   * Takes recent queries for an audit, and returns those that it should compare. One with a filter
   * is compared in each audit, since the same vector may have come with another filter before.
   */
  synchronized List<SampledQuery> admit(List<SampledQuery> queries) {
    gathering = room() > 0 || due() > 0;
    if (!gathering) {
      queries.forEach(this::add);
      offered += queries.size();
    }
    Set<Long> inThisAudit = new HashSet<>();
    return queries.stream()
        .filter(
            query -> (query.restriction() == null ? judged : inThisAudit).add(query.fingerprint()))
        .toList();
  }

  /** Takes what an audit found. It ends a lesson that it, or all of the window, proves wrong. */
  synchronized void judge(Lesson known, List<SampledQuery> queries, RecallEstimate found) {
    if (known.equals(lesson)) {
      audited = audited.plus(found);
      double least = 1 - TOLERANCE * (1 - Math.min(target, known.estimate().recall()));
      if (found.hoped() < least || audited.hoped() < least) {
        refute(known, queries);
      }
    }
  }

  /** Whether a whole window of audits calls for more effort or, with patience, for less. */
  synchronized boolean isStale() {
    int window = capacity.getAsInt();
    double missed = audited.missed() / Math.max(1, audited.queries()) / (1 - target);
    if (lesson == null || offered < window || (missed <= 1 && offered < patience * window)) {
      return false;
    }
    startWindow();
    boolean stale = missed > 1 || missed < SPARE;
    if (stale) {
      ended = null;
    }
    return stale;
  }

  private void refute(Lesson known, List<SampledQuery> kept) {
    patience = Math.min(MAX_PATIENCE, 2 * patience);
    restart(kept);
    ended = known;
  }

  private void startWindow() {
    audited = RecallEstimate.EMPTY;
    offered = 0;
    judged.clear();
    judged.addAll(sample.keySet());
  }

  private void add(SampledQuery query) {
    sample.put(query.fingerprint(), query);
    Iterator<Long> oldest = sample.keySet().iterator();
    for (int surplus = sample.size() - capacity.getAsInt(); surplus > 0; surplus--) {
      oldest.next();
      oldest.remove();
    }
  }
}

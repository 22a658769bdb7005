package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.column.Groups;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.predicate.Term;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.QueryCheck;
import java.lang.ref.SoftReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of a user, bound to the rows that are to answer it. */
public final class BoundCall {
  private final Corpus corpus;
  private final QueryVectors vectors;
  private final Term conditions;
  private final IdMask mask;
  private final @Nullable Groups groups;
  private final int k;
  private final Kind kind;
  private final HitBuffer.Room room;
  private final BooleanSupplier cancelled;

  /** A filter may be large, so a sample keeps it only for as long as the heap has room. */
  private final @Nullable SoftReference<Restriction> sampled;

  /** Refuses a filter that does not fit the rows. */
  public BoundCall(
      Corpus corpus,
      QueryVectors vectors,
      Restriction restriction,
      int k,
      double recall,
      HitBuffer.Room room,
      BooleanSupplier cancelled) {
    this.room = room;
    this.cancelled = cancelled;
    this.corpus = corpus;
    this.vectors = vectors;
    this.k = k;
    conditions = restriction.conditions(corpus.rows());
    mask = corpus.rows().passing(restriction.lists());
    groups = restriction.groups(corpus.rows());
    kind = Kind.of(k, recall, restriction, corpus.rows().manifest());
    sampled = restriction.isEmpty() ? null : new SoftReference<>(restriction);
  }

  Corpus corpus() {
    return corpus;
  }

  Kind kind() {
    return kind;
  }

  /**
   * Whether no pool holds k hits, no sample could show that a walk reaches the target, or no shard
   * is here to walk.
   */
  boolean isExact() {
    return k > Effort.MAX_POOL
        || RecallEstimate.queriesFor(kind.target()) > Audits.MAX_QUERIES
        || corpus.rows().shards().built().isEmpty();
  }

  int k() {
    return k;
  }

  int count() {
    return vectors.count();
  }

  /** Searches without being counted. */
  public HitBuffer rehearse(Calibration.Point point) {
    return search(point, false);
  }

  HitBuffer search(Calibration.Point point) {
    return search(point, true);
  }

  private HitBuffer search(Calibration.Point point, boolean counted) {
    Goal goal =
        new Goal(corpus.rows().shards(), k, mask, groups, point, Batch.OwnRow.FOUND, counted);
    return corpus.rows().build().dispatcher().search(vectors, conditions, goal, room, cancelled);
  }

  Outlook.Reach reach(HitBuffer hits, int query) {
    int later = Math.min(k, Outlook.RANKS) - 1;
    double scale = Outlook.scale(corpus.rows().manifest().metric(), () -> vectors.length(query));
    IntToDoubleFunction remoteness =
        rank ->
            rank < hits.count(query) ? scale * corpus.distance(hits, query, rank) : Outlook.NO_HIT;
    return new Outlook.Reach(
        remoteness.applyAsDouble(0),
        remoteness.applyAsDouble(later),
        later,
        hits.firstIdHash(query));
  }

  /** The places of so many queries from all over the call. */
  IntStream spread(int count) {
    return IntStream.range(0, count).map(i -> (int) ((long) i * count() / count));
  }

  /** A copy of a query that a search has taken, or {@link #isValid would take}. */
  SampledQuery copy(int query) {
    return SampledQuery.of(vectors.get(query, new float[0]), sampled, query);
  }

  /** Refuses the first query that a search would refuse. */
  void check() {
    QueryCheck.run(vectors, 0, count(), corpus.rows().format());
  }

  boolean isValid(int query) {
    float[] vector = vectors.get(query, new float[0]);
    return vector != null && corpus.rows().format().queryFault(vector).isEmpty();
  }
}

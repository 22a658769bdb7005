package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.runtime.search.HitBuffer;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;

/** The hits for a batch of queries, all from one version of an index. */
public final class Answer implements Serializable {
  private static final long serialVersionUID = 1;

  /** What answers must share to be merged. */
  private record Source(String build, String label, Metric metric, int shards, int k)
      implements Serializable {}

  private final Source source;
  private final BitSet shards;
  private final Hits hits;

  /** Where each hit came from, since ties go to the lower shard. */
  private final short[] shardOfHit;

  Answer(Manifest manifest, int k, BitSet shards, HitBuffer found) {
    this(
        new Source(
            manifest.build(), manifest.label(), manifest.metric(), manifest.shards().size(), k),
        shards,
        found);
  }

  private Answer(Source source, BitSet shards, HitBuffer found) {
    this.source = source;
    this.shards = shards;
    hits = found.hits();
    shardOfHit = found.shards();
  }

  /**
   * Merges the answers that runtimes with different shards gave to the same request.
   *
   * @throws IllegalArgumentException if their builds differ, or a shard is missing or comes twice
   */
  public static Answer merge(List<Answer> answers) {
    InvalidInputException.check(!answers.isEmpty(), "there are no answers to merge");
    Answer merged = answers.stream().reduce(Answer::with).orElseThrow();
    InvalidInputException.check(
        merged.isComplete(),
        "no answer covers shard " + merged.shards.nextClearBit(0) + " of build " + merged.build());
    return merged;
  }

  /** One step of {@link #merge}, whose result may still lack shards. */
  public Answer with(Answer other) {
    InvalidInputException.check(
        build().equals(other.build()),
        "the answers come from builds "
            + build()
            + " and "
            + other.build()
            + "; ask again once all have swapped");
    InvalidInputException.check(
        source.equals(other.source) && hits.queries() == other.hits.queries(),
        "the answers are to different requests");
    InvalidInputException.check(
        !shards.intersects(other.shards), "two answers cover the same shard");
    BitSet both = (BitSet) shards.clone();
    both.or(other.shards);
    HitBuffer found =
        new HitBuffer(
            hits.idType(), hits.queries(), Math.min(source.k(), perQuery() + other.perQuery()));
    for (int query = 0; query < hits.queries(); query++) {
      for (int own = 0, others = 0; own + others < found.perQuery(); ) {
        if (others == other.perQuery()
            || (own < perQuery() && precedes(query, own, other, others))) {
          found.copy(query, own + others, hits, own, shardOf(query, own));
          own++;
        } else {
          found.copy(query, own + others, other.hits, others, other.shardOf(query, others));
          others++;
        }
      }
    }
    return new Answer(source, both, found);
  }

  public Hits hits() {
    return hits;
  }

  public String build() {
    return source.build();
  }

  public String label() {
    return source.label();
  }

  /** The shards that were searched. */
  public List<Integer> shards() {
    return shards.stream().boxed().toList();
  }

  /** Whether every shard of the build was searched. */
  public boolean isComplete() {
    return shards.cardinality() == source.shards();
  }

  private boolean precedes(int query, int rank, Answer other, int otherRank) {
    double own = hits.distance(query, rank);
    double others = other.hits.distance(query, otherRank);
    return own == others
        ? shardOf(query, rank) < other.shardOf(query, otherRank)
        : source.metric().isWithin(own, others);
  }

  private int perQuery() {
    return hits.queries() == 0 ? 0 : hits.count(0);
  }

  private int shardOf(int query, int rank) {
    return shardOfHit[query * perQuery() + rank];
  }
}

package io.octex.runtime;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.runtime.search.HitBuffer;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The hits for a batch of queries, all from one version of an index. */
public final class Answer implements Serializable {
  private static final long serialVersionUID = 2;

  /** What answers must share to be merged. */
  record Source(String build, String label, Metric metric, int shards, int k)
      implements Serializable {}

  private final Source source;
  private final BitSet shards;
  private final Hits hits;

  private final ColumnBlock columns;

  /** Of two hits at the same distance, the one with the lower number here comes first. */
  private final int[] tieOrder;

  Answer(Source source, BitSet shards, Hits hits, ColumnBlock columns, int[] tieOrder) {
    this.source = source;
    this.shards = shards;
    this.hits = hits;
    this.columns = columns;
    this.tieOrder = tieOrder;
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
        source.equals(other.source)
            && hits.queries() == other.hits.queries()
            && columns.columns().equals(other.columns.columns()),
        "the answers are to different requests");
    InvalidInputException.check(
        !shards.intersects(other.shards), "two answers cover the same shard");
    BitSet both = (BitSet) shards.clone();
    both.or(other.shards);
    return interleave(other, both);
  }

  public Hits hits() {
    return hits;
  }

  /**
   * The values of each selected column, in the order of the selection. A hit's value is at {@code
   * hits().start(query) + rank}. They must not be changed.
   */
  public Map<String, Values> columns() {
    Map<String, Values> named = new LinkedHashMap<>();
    columns.columns().forEach(column -> named.put(column.name(), columns.values(column.name())));
    return Collections.unmodifiableMap(named);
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

  private Answer interleave(Answer other, BitSet both) {
    int most =
        IntStream.range(0, hits.queries())
            .map(query -> hits.count(query) + other.hits.count(query))
            .max()
            .orElse(0);
    HitBuffer merged = new HitBuffer(hits.idType(), hits.queries(), Math.min(source.k(), most));
    ColumnBlock values = new ColumnBlock(columns.columns());
    IntStream.Builder order = IntStream.builder();
    for (int query = 0; query < hits.queries(); query++) {
      int count = Math.min(source.k(), hits.count(query) + other.hits.count(query));
      for (int rank = 0, own = 0; rank < count; rank++) {
        int others = rank - own;
        boolean isOwn =
            others == other.hits.count(query)
                || (own < hits.count(query) && precedes(query, own, other, others));
        Answer from = isOwn ? this : other;
        int fromRank = isOwn ? own++ : others;
        merged.copy(query, rank, from.hits, fromRank);
        values.add(from.columns, from.hits.start(query) + fromRank);
        order.add(from.tieOrder(query, fromRank));
      }
    }
    return new Answer(source, both, merged.hits(), values, order.build().toArray());
  }

  private boolean precedes(int query, int rank, Answer other, int otherRank) {
    double own = hits.distance(query, rank);
    double others = other.hits.distance(query, otherRank);
    return own == others
        ? tieOrder(query, rank) < other.tieOrder(query, otherRank)
        : source.metric().isWithin(own, others);
  }

  private int tieOrder(int query, int rank) {
    return tieOrder[hits.start(query) + rank];
  }
}

package io.octex.runtime.search;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.ids.ShardIds;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Room for a request's hits, up to the same number for each query. Threads may fill different
 * queries.
 */
public final class HitBuffer {
  private static final int MAX_HITS = 1 << 28;

  private final IdType type;
  private final int queries;
  private final int perQuery;
  private final long[] numbers;
  private final String[] strings;
  private final double[] distances;
  private final int[] counts;
  private final short[] segments;
  private final int[] positions;

  public HitBuffer(IdType type, int queries, int perQuery) {
    InvalidInputException.checkRange(
        "the number of hits in one call", (long) queries * perQuery, 0, MAX_HITS);
    this.type = type;
    this.queries = queries;
    this.perQuery = perQuery;
    distances = new double[queries * perQuery];
    counts = new int[queries];
    segments = new short[distances.length];
    positions = new int[distances.length];
    numbers = new long[type == IdType.STRING ? 0 : distances.length];
    strings = new String[type == IdType.STRING ? distances.length : 0];
  }

  public int perQuery() {
    return perQuery;
  }

  public int count(int query) {
    return counts[query];
  }

  /** Keeps only a query's first hits. */
  public void setCount(int query, int count) {
    counts[query] = count;
  }

  public double distance(int query, int rank) {
    return distances[query * perQuery + rank];
  }

  public void setDistance(int query, int rank, double distance) {
    distances[query * perQuery + rank] = distance;
  }

  /**
   * For each hit in the order of {@link #hits}, its segment's place among those that were searched.
   */
  public short[] segments() {
    return packed(segments, short[]::new);
  }

  /** For each hit in the order of {@link #hits}, its position in its segment. */
  public int[] positions() {
    return packed(positions, int[]::new);
  }

  public Hits hits() {
    int[] starts = new int[queries + 1];
    for (int query = 0; query < queries; query++) {
      starts[query + 1] = starts[query] + counts[query];
    }
    double[] found = packed(distances, double[]::new);
    return type == IdType.STRING
        ? new Hits(starts, packed(strings, String[]::new), found)
        : new Hits(starts, type, packed(numbers, long[]::new), found);
  }

  /** Takes one hit from another answer to the same query. */
  public void copy(int query, int rank, Hits source, int sourceRank) {
    int at = query * perQuery + rank;
    distances[at] = source.distance(query, sourceRank);
    counts[query] = rank + 1;
    if (type == IdType.STRING) {
      strings[at] = source.idText(query, sourceRank);
    } else {
      numbers[at] = source.id(query, sourceRank);
    }
  }

  void set(int query, int rank, int segment, ShardIds shard, int position, double distance) {
    int at = query * perQuery + rank;
    distances[at] = distance;
    segments[at] = (short) segment;
    positions[at] = position;
    if (type == IdType.STRING) {
      strings[at] = shard.ids().text(position);
    } else {
      numbers[at] = shard.ids().number(position);
    }
  }

  /** An array with a value for each hit, without the gaps that queries with fewer hits leave. */
  private <A> A packed(A values, IntFunction<A> newArray) {
    int total = Arrays.stream(counts).sum();
    if (total == distances.length) {
      return values;
    }
    A packed = newArray.apply(total);
    for (int query = 0, at = 0; query < queries; at += counts[query++]) {
      System.arraycopy(values, query * perQuery, packed, at, counts[query]);
    }
    return packed;
  }
}

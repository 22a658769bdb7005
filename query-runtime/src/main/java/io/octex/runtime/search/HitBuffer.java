package io.octex.runtime.search;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.filter.ShardIds;
import java.util.Arrays;

/**
 * Room for a request's hits, the same number for each query. Threads may fill different queries.
 */
public final class HitBuffer {
  private static final int MAX_HITS = 1 << 28;

  private final IdType type;
  private final int queries;
  private final int perQuery;
  private final long[] numbers;
  private final String[] strings;
  private final double[] distances;
  private final short[] shards;

  public HitBuffer(IdType type, int queries, int perQuery) {
    InvalidInputException.checkRange(
        "the number of hits in one call", (long) queries * perQuery, 0, MAX_HITS);
    this.type = type;
    this.queries = queries;
    this.perQuery = perQuery;
    distances = new double[queries * perQuery];
    shards = new short[distances.length];
    numbers = new long[type == IdType.STRING ? 0 : distances.length];
    strings = new String[type == IdType.STRING ? distances.length : 0];
  }

  public int perQuery() {
    return perQuery;
  }

  /** The shard of each hit. */
  public short[] shards() {
    return shards;
  }

  public Hits hits() {
    int[] starts = new int[queries + 1];
    Arrays.setAll(starts, query -> query * perQuery);
    return type == IdType.STRING
        ? new Hits(starts, strings, distances)
        : new Hits(starts, type, numbers, distances);
  }

  /** Takes one hit from another answer to the same query. */
  public void copy(int query, int rank, Hits source, int sourceRank, int shard) {
    int at = put(query, rank, source.distance(query, sourceRank), shard);
    if (type == IdType.STRING) {
      strings[at] = source.idText(query, sourceRank);
    } else {
      numbers[at] = source.id(query, sourceRank);
    }
  }

  void set(int query, int rank, ShardIds shard, int position, double distance) {
    int at = put(query, rank, distance, shard.shard());
    if (type == IdType.STRING) {
      strings[at] = shard.ids().text(position);
    } else {
      numbers[at] = shard.ids().number(position);
    }
  }

  private int put(int query, int rank, double distance, int shard) {
    int at = query * perQuery + rank;
    distances[at] = distance;
    shards[at] = (short) shard;
    return at;
  }
}

package io.octex.runtime.search;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Room for a request's hits, up to the same number for each query. Threads may fill different
 * queries.
 */
public final class HitBuffer {
  /**
   * Where hits are to go.
   *
   * @param ids if not null, the caller's own room for integer ids, from its position
   * @param distances the same for distances
   * @param withPlaces whether each hit's segment and position are noted too
   */
  public record Room(
      @Nullable LongBuffer ids, @Nullable DoubleBuffer distances, boolean withPlaces) {
    public static final Room HEAP = new Room(null, null, false);
  }

  private static final int MAX_HITS = 1 << 28;

  private final IdType type;
  private final boolean withIds;
  private final int queries;
  private final int perQuery;
  private final LongBuffer numbers;
  private final String[] strings;
  private final DoubleBuffer distances;
  private final int[] counts;
  private final short[] shards;
  private final short[] segments;
  private final int[] positions;

  public HitBuffer(IdType type, int queries, int perQuery, Room room) {
    this(type, queries, perQuery, room, true);
  }

  private HitBuffer(IdType type, int queries, int perQuery, Room room, boolean withIds) {
    this.withIds = withIds;
    InvalidInputException.checkRange(
        "the number of hits in one call", (long) queries * perQuery, 0, MAX_HITS);
    this.type = type;
    this.queries = queries;
    this.perQuery = perQuery;
    int hits = queries * perQuery;
    int integerIds = type == IdType.STRING || !withIds ? 0 : hits;
    counts = new int[queries];
    distances = room.distances() == null ? DoubleBuffer.allocate(hits) : room.distances().slice();
    numbers = room.ids() == null ? LongBuffer.allocate(integerIds) : room.ids().slice();
    strings = new String[type == IdType.STRING ? hits : 0];
    shards = new short[hits];
    segments = new short[room.withPlaces() ? hits : 0];
    positions = new int[segments.length];
  }

  /** For hits of which only the places and distances are wanted. */
  static HitBuffer withoutIds(int queries, int perQuery) {
    return new HitBuffer(IdType.INT64, queries, perQuery, new Room(null, null, true), false);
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
    return distances.get(query * perQuery + rank);
  }

  /** A hash of the id of a query's first hit, or 0 if it has none. */
  public int firstIdHash(int query) {
    if (counts[query] == 0) {
      return 0;
    }
    int at = query * perQuery;
    return type == IdType.STRING ? strings[at].hashCode() : Long.hashCode(numbers.get(at));
  }

  public void setDistance(int query, int rank, double distance) {
    distances.put(query * perQuery + rank, distance);
  }

  /** For each hit in the order of {@link #hits}, the number of its shard. */
  public short[] shards() {
    return packed(shards, short[]::new);
  }

  /** The same for its segment's place among those that were searched, if places are noted. */
  public short[] segments() {
    return segments.length == 0 ? segments : packed(segments, short[]::new);
  }

  /** The same for its position in its segment. */
  public int[] positions() {
    return positions.length == 0 ? positions : packed(positions, int[]::new);
  }

  /** Closes the gaps that queries with fewer hits leave, so it is called once, and last. */
  public Hits hits() {
    int[] starts = new int[queries + 1];
    for (int query = 0; query < queries; query++) {
      starts[query + 1] = starts[query] + counts[query];
      if (starts[query] < query * perQuery) {
        distances.put(starts[query], distances, query * perQuery, counts[query]);
        if (type != IdType.STRING) {
          numbers.put(starts[query], numbers, query * perQuery, counts[query]);
        }
      }
    }
    return new Hits(
        starts,
        type,
        numbers,
        type == IdType.STRING ? packed(strings, String[]::new) : strings,
        distances);
  }

  /** Takes one hit from another answer to the same query. */
  public void copy(int query, int rank, Hits source, int sourceRank) {
    int at = query * perQuery + rank;
    distances.put(at, source.distance(query, sourceRank));
    counts[query] = rank + 1;
    if (type == IdType.STRING) {
      strings[at] = source.idText(query, sourceRank);
    } else {
      numbers.put(at, source.id(query, sourceRank));
    }
  }

  int segment(int query, int rank) {
    return segments[query * perQuery + rank];
  }

  int position(int query, int rank) {
    return positions[query * perQuery + rank];
  }

  boolean withIds() {
    return withIds;
  }

  /** Gives a query so many hits of a run. */
  void set(int query, HitRun run, int first, int count) {
    int at = query * perQuery;
    counts[query] = count;
    if (type == IdType.STRING) {
      System.arraycopy(run.strings, first, strings, at, count);
    } else if (withIds) {
      numbers.put(at, run.numbers, first, count);
    }
    distances.put(at, run.distances, first, count);
    System.arraycopy(run.shards, first, shards, at, count);
    if (positions.length > 0) {
      System.arraycopy(run.segments, first, segments, at, count);
      System.arraycopy(run.positions, first, positions, at, count);
    }
  }

  /** An array with a value for each hit, without the gaps that queries with fewer hits leave. */
  private <A> A packed(A values, IntFunction<A> newArray) {
    int total = Arrays.stream(counts).sum();
    if (total == shards.length) {
      return values;
    }
    A packed = newArray.apply(total);
    for (int query = 0, at = 0; query < queries; at += counts[query++]) {
      System.arraycopy(values, query * perQuery, packed, at, counts[query]);
    }
    return packed;
  }
}

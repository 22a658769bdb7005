package io.octex.runtime.table;

import io.octex.lattice.column.Rows;
import io.octex.lattice.data.Hashes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The queries for an audit or a calibration: those whose rows have the smallest hashes. The sample
 * does not depend on their order or on how they were split, and a vector that is asked for more
 * often is more often in it.
 */
public final class QuerySample implements Serializable {
  private static final long serialVersionUID = 1;

  private final int capacity;

  /** The candidates, in a few large objects, since Spark serializes a sample for each partition. */
  private final ArrayList<Rows> blocks = new ArrayList<>();

  private int candidates;

  /** The greatest hash that can still get in. */
  private long limit = Long.MAX_VALUE;

  public QuerySample(int capacity) {
    this.capacity = capacity;
  }

  public void add(Rows rows) {
    int[] kept = IntStream.range(0, rows.size()).filter(row -> hash(rows, row) <= limit).toArray();
    if (kept.length > 0) {
      blocks.add(rows.select(kept));
      candidates += kept.length;
    }
    if (candidates > capacity + capacity / 2) {
      trim();
    }
  }

  public QuerySample merge(QuerySample other) {
    other.blocks.forEach(this::add);
    return this;
  }

  /** In a random order, or nothing if no query was added. */
  public Optional<Rows> rows() {
    return blocks.isEmpty() ? Optional.empty() : Optional.of(trim());
  }

  private Rows trim() {
    Rows all = Rows.concat(blocks);
    TreeMap<Long, Integer> byHash = new TreeMap<>();
    IntStream.range(0, all.size()).forEach(row -> byHash.put(hash(all, row), row));
    Rows best =
        all.select(byHash.values().stream().limit(capacity).mapToInt(Integer::intValue).toArray());
    blocks.clear();
    blocks.add(best);
    candidates = best.size();
    limit = candidates == capacity ? hash(best, capacity - 1) : limit;
    return best;
  }

  private static long hash(Rows rows, int row) {
    int dimension = rows.dimension();
    // The Vector API would be slow until it is compiled, which is much of one short scan.
    long values = Hashes.fingerprint(rows.vectors(), row * dimension, dimension);
    return Hashes.mix(rows.ids().hash(row) ^ (values + rows.columns().hash(row)));
  }
}

package io.octex.runtime.table;

import io.octex.lattice.data.Hashes;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The queries for an audit or a calibration: those whose rows have the smallest hashes. The sample
 * does not depend on their order or on how they were split, and a vector that is asked for more
 * often is more often in it.
 */
public final class QuerySample implements Serializable {
  private static final long serialVersionUID = 1;

  private final int capacity;
  private final TreeMap<Long, QueryRows> queries = new TreeMap<>();

  /** The greatest hash that can still get in. */
  private long limit = Long.MAX_VALUE;

  public QuerySample(int capacity) {
    this.capacity = capacity;
  }

  public void add(QueryRows rows) {
    for (int row = 0; row < rows.size(); row++) {
      int dimension = rows.dimension();
      // The Vector API would be slow until it is compiled, which is much of one short scan.
      long values = Hashes.fingerprint(rows.vectors(), row * dimension, dimension);
      long hash = Hashes.mix(rows.ids().hash(row) ^ (values + rows.columns().hash(row)));
      if (hash <= limit) {
        keep(hash, rows.select(row));
      }
    }
  }

  public QuerySample merge(QuerySample other) {
    other.queries.forEach(this::keep);
    return this;
  }

  /** In a random order, or nothing if no query was added. */
  public Optional<QueryRows> rows() {
    return queries.isEmpty()
        ? Optional.empty()
        : Optional.of(QueryRows.concat(List.copyOf(queries.values())));
  }

  private void keep(long hash, QueryRows query) {
    queries.put(hash, query);
    if (queries.size() > capacity) {
      queries.pollLastEntry();
      limit = queries.lastKey();
    }
  }
}

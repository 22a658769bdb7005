package io.octex.lattice.calibrate;

import io.octex.lattice.data.Hashes;
import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;

/**
 * The queries whose ids and vectors have the smallest hashes. It does not depend on their order or
 * on how they were split, and a vector that is asked for more often is more often in it.
 */
public final class QuerySample implements Serializable {
  private static final long serialVersionUID = 1;

  private final int capacity;
  private final TreeMap<Long, float[]> queries = new TreeMap<>();

  public QuerySample(int capacity) {
    this.capacity = capacity;
  }

  /** Takes note of a query, which must not change. */
  public void add(long idHash, float[] query) {
    keep(Hashes.mix(idHash ^ Hashes.fingerprint(query, 0, query.length)), query);
  }

  public QuerySample merge(QuerySample other) {
    other.queries.forEach(this::keep);
    return this;
  }

  /** In a random order. */
  public List<float[]> queries() {
    return List.copyOf(queries.values());
  }

  private void keep(long hash, float[] query) {
    if (queries.size() < capacity || hash < queries.lastKey()) {
      queries.put(hash, query);
      if (queries.size() > capacity) {
        queries.pollLastEntry();
      }
    }
  }
}

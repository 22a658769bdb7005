package io.octex.lattice.engine;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link Batch} is to find for each of its queries.
 *
 * @param k the number of hits
 * @param filter if not null, the only rows that may be hits. Only exact search takes one
 */
public record SearchRequest(Effort effort, int k, @Nullable RowFilter filter) {
  /** The rows that a search may return. */
  public interface RowFilter {
    /** The ascending rows of the batch's shard at this place. The array must never change. */
    int[] rows(int shard);
  }

  public SearchRequest {
    if (filter != null && !effort.exact()) {
      throw new IllegalArgumentException("a walk cannot take a filter");
    }
  }

  public SearchRequest(Effort effort, int k) {
    this(effort, k, null);
  }

  /** The same request, for a batch that has only the shards at these places. */
  SearchRequest forShards(int[] places) {
    RowFilter all = filter;
    return all == null ? this : new SearchRequest(effort, k, shard -> all.rows(places[shard]));
  }
}

package io.octex.lattice.engine;

import io.octex.lattice.filter.ShardFilter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Batch} is to find for each of its queries.
 *
 * @param effort for the shards that have a graph; a flat one is always searched exactly
 * @param k the number of hits
 * @param filters one for each of the batch's shards, or none. Only exact search takes them
 */
public record SearchRequest(Effort effort, int k, List<ShardFilter> filters) {
  public SearchRequest {
    if (!filters.isEmpty() && !effort.exact()) {
      throw new IllegalArgumentException("a walk cannot take a filter");
    }
  }

  public SearchRequest(Effort effort, int k) {
    this(effort, k, List.of());
  }

  /** The filter of the batch's shard at a place, if there is one. */
  public @Nullable ShardFilter filter(int place) {
    return filters.isEmpty() ? null : filters.get(place);
  }

  /** The same request, for a batch that has only the shards at these places. */
  public SearchRequest forShards(int... places) {
    return filters.isEmpty()
        ? this
        : new SearchRequest(effort, k, Arrays.stream(places).mapToObj(filters::get).toList());
  }
}

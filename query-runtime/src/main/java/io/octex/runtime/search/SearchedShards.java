package io.octex.runtime.search;

import io.octex.format.Manifest;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.Model;
import io.octex.runtime.filter.ShardIds;
import java.util.List;

/**
 * The loaded shards that a search covers. Their owner keeps them loaded.
 *
 * @param replicas each with every shard, in the order of {@code ids}
 */
public record SearchedShards(
    Manifest manifest, Model model, List<ShardIds> ids, List<List<Shard>> replicas) {
  /** Searchers with consecutive numbers are on different replicas, so that the load spreads. */
  Searcher newSearcher(int number, int capacity) {
    return new Searcher(replicas.get(number % replicas.size()), ids, model.format(), capacity);
  }
}

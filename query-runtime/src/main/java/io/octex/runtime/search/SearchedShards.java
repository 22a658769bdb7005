package io.octex.runtime.search;

import io.octex.format.Manifest;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.Model;
import io.octex.runtime.filter.IdMask;
import io.octex.runtime.filter.ShardIds;
import java.util.List;

/**
 * The loaded shards that a search covers. Their owner keeps them loaded.
 *
 * @param replicas each with every shard, in the order of {@code ids}. Flat ones come last
 */
public record SearchedShards(
    Manifest manifest, Model model, List<ShardIds> ids, List<List<Shard>> replicas) {
  /** The shards that have a graph, of one replica. */
  public List<Shard> built() {
    return replicas.get(0).stream().filter(shard -> !shard.isFlat()).toList();
  }

  /** The share of the build's shards that are here. */
  public double shareOfBuild() {
    return (double) built().size() / manifest.shards().size();
  }

  /** A call's queries, with room for up to k hits each. */
  Request request(
      QueryVectors vectors, QueryConditions conditions, IdMask mask, int k, boolean inBulk) {
    QueryFilter uniform = conditions.isUniform() ? QueryFilter.of(conditions, 0, ids, mask) : null;
    return new Request(
        vectors,
        model.format(),
        query -> uniform != null ? uniform : QueryFilter.of(conditions, query, ids, mask),
        inBulk && uniform != null,
        new HitBuffer(manifest.idType(), vectors.count(), mask.hits(k)));
  }

  /** Searchers with consecutive numbers are on different replicas, so that the load spreads. */
  Searcher newSearcher(int number, int capacity) {
    return new Searcher(replicas.get(number % replicas.size()), ids, model.format(), capacity);
  }
}

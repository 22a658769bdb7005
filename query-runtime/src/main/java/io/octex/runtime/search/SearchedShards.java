package io.octex.runtime.search;

import io.octex.format.Manifest;
import io.octex.lattice.engine.BatchRequest;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.ids.ShardIds;
import io.octex.runtime.predicate.Term;
import java.util.List;
import java.util.stream.IntStream;

/** The loaded shards that a search covers. Their owner keeps them loaded. Compared by identity. */
public final class SearchedShards {
  private final Manifest manifest;
  private final Model model;
  private final List<ShardIds> ids;
  private final List<List<Shard>> built;
  private final List<List<BatchRequest.Flat>> flat;

  /**
   * Takes the shards and their ids in one order.
   *
   * @param replicas each with every shard
   * @param builtCount how many have a graph. The others are flat, and come last
   */
  public SearchedShards(
      Manifest manifest,
      Model model,
      List<ShardIds> ids,
      List<List<Shard>> replicas,
      int builtCount) {
    this.manifest = manifest;
    this.model = model;
    this.ids = ids;
    built = replicas.stream().map(shards -> shards.subList(0, builtCount)).toList();
    flat =
        replicas.stream()
            .map(
                shards ->
                    IntStream.range(builtCount, ids.size())
                        .mapToObj(
                            place -> new BatchRequest.Flat(shards.get(place), ids.get(place).ids()))
                        .toList())
            .toList();
  }

  public List<ShardIds> ids() {
    return ids;
  }

  /** The shards that have a graph, of one replica. */
  public List<Shard> built() {
    return built.get(0);
  }

  public SearchedShards withoutFlat() {
    return new SearchedShards(
        manifest, model, ids.subList(0, built().size()), built, built().size());
  }

  /** The share of the build's shards that are here. */
  public double shareOfBuild() {
    return (double) built().size() / manifest.shards().size();
  }

  VectorFormat format() {
    return model.format();
  }

  FilterPlanner.Layout layout() {
    return new FilterPlanner.Layout(
        format().vectorBytes(),
        model.settings().searchedBytes(),
        Math.max(1, built().size()),
        built().stream().mapToInt(Shard::landmarkCount).sum(),
        shareOfBuild());
  }

  int replicas() {
    return built.size();
  }

  List<BatchRequest.Flat> flat(int replica) {
    return flat.get(replica);
  }

  /** A call's queries, with room for up to k hits each. */
  Request request(
      QueryVectors vectors,
      Term conditions,
      IdMask mask,
      int k,
      Sharing sharing,
      HitBuffer.Room room) {
    QueryFilter uniform =
        conditions instanceof Term.Fixed ? QueryFilter.of(conditions, 0, ids, mask) : null;
    return new Request(
        vectors,
        format(),
        query -> uniform != null ? uniform : QueryFilter.of(conditions, query, ids, mask),
        sharing,
        new HitBuffer(manifest.idType(), vectors.count(), mask.hits(k), room));
  }

  /** Searchers with consecutive numbers are on different replicas, so that the load spreads. */
  Searcher newSearcher(int number, int capacity) {
    return new Searcher(built.get(number % replicas()), number % replicas(), capacity);
  }
}

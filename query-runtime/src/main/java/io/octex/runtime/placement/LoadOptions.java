package io.octex.runtime.placement;

import io.octex.lattice.engine.VectorPlace;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which shards of a version to load, and on what.
 *
 * @param threads those of the CPU engine
 * @param devices the GPUs to use, or none for all that are visible
 * @param memoryLimit the most bytes that one version may take on each engine
 * @param vectorPlaces where a GPU may keep the full vectors, in order of preference
 */
public record LoadOptions(
    boolean onGpu,
    int threads,
    List<Integer> devices,
    long memoryLimit,
    List<VectorPlace> vectorPlaces,
    int shardGroup,
    int shardGroups) {
  /** The numbers of the shards to load, of a build that has so many. */
  public List<Integer> shardsOf(int shards) {
    return IntStream.range(0, shards)
        .filter(shard -> shard % shardGroups == shardGroup)
        .boxed()
        .toList();
  }
}

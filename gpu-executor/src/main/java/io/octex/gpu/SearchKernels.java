package io.octex.gpu;

import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Settings;

/** Launches the kernels that answer queries, and sizes their shared memory. */
final class SearchKernels {
  private static final int THREADS = 128;
  static final int CHUNK = 4 * THREADS;

  /** Up to this pool, a smaller visited set wins by leaving the multiprocessor more cache. */
  private static final int SMALL_POOL = 128;

  private SearchKernels() {}

  static void findLists(
      Stream stream, GpuShard shard, DeviceMemory coordinates, int count, DeviceMemory lists) {
    Model model = shard.model();
    stream.launch(
        "find_lists",
        Shape.covering(count).withLayers(model.settings().copies()),
        coordinates,
        model.sketcher().coordinates() / DeviceModel.LOAD_BYTES,
        count,
        shard.deviceModel().copies(),
        shard.grids(),
        lists);
  }

  /** Walks and, if the effort has a rerank, reranks. Without one, k is the pool's size. */
  static void search(
      Stream stream,
      GpuShard shard,
      Struct queries,
      int count,
      Effort effort,
      int k,
      long answers,
      DeviceMemory work) {
    Settings settings = shard.model().settings();

    // Each size holds its pool and a chunk, with room to spare.
    int visitedBits = effort.pool() <= SMALL_POOL ? 11 : 12;
    int walkBytes = Integer.BYTES * ((1 << visitedBits) + effort.starts());
    int queryBytes = effort.rerank() == 0 ? 0 : shard.deviceModel().stagedBytes();
    stream.launch(
        "search_" + settings.sketchBytes() + "_" + settings.sketchBits(),
        withPool(count, Math.max(effort.pool(), k), Math.max(walkBytes, queryBytes)),
        shard.sketches(),
        shard.graph(),
        effort.rerank() == 0 ? VectorStore.none() : shard.vectors().struct(),
        queries,
        Struct.of(
            effort.read(),
            effort.starts(),
            effort.waves(),
            effort.anchor(),
            effort.slack(),
            effort.pool(),
            effort.rerank()),
        visitedBits,
        Struct.of(answers, work, k));
  }

  /**
   * A block for each query, with shared memory for a pool of {@code room} candidates, and more
   * after it.
   */
  static Shape withPool(int count, int room, int moreBytes) {
    return Shape.of(count, THREADS).withSharedBytes(2 * (room + CHUNK) * Long.BYTES + moreBytes);
  }
}

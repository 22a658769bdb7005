package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.model.Settings;

/** Has a graph's rows search for themselves, a slice at a time, and hands over their pools. */
record SelfSearch(GpuShard shard, GpuGraph graph, Effort effort, int finestSpacing) {
  /** How many rows search at once, which bounds the memory for their lists and pools. */
  static final int SLICE_ROWS = 1 << 16;

  /** Queues what is to become of the pools of {@code count} rows from {@code first}. */
  interface Handler {
    void take(int first, int count, DeviceMemory pools);
  }

  /** On full vectors, the rows with a mark in {@code skipped} are left out. */
  void run(long skipped, Arena arena, Handler handler) {
    Stream stream = shard.stream();
    Settings settings = shard.model().settings();
    int slice = Math.min(SLICE_ROWS, graph.rows());
    int loads = settings.sketchBytes() / DeviceModel.LOAD_BYTES;
    DeviceMemory coordinates = arena.allocate(slice, shard.model().sketcher().coordinates());
    DeviceMemory lists = arena.allocate(slice, settings.copies() * Long.BYTES);
    DeviceMemory pools = arena.allocate(slice, effort.pool() * Long.BYTES);
    DeviceMemory work = arena.allocate(slice, SearchKernels.WORK_BYTES);
    SearchKernels kernels = new SearchKernels(stream, shard, graph, effort);
    for (int first = 0; first < graph.rows(); first += slice) {
      int count = Math.min(slice, graph.rows() - first);
      Struct queries =
          Struct.of(coordinates, lists, Struct.NULL, Struct.NULL, Struct.NULL, 0, first, true, 0);
      stream.launch(
          "unpack_sketches",
          Shape.covering(count * loads),
          shard.sketches(),
          first,
          count,
          coordinates);
      if (effort.read() > 0) {
        SearchKernels.findLists(stream, shard, coordinates, count, finestSpacing, lists);
      }
      if (effort.fullVectors()) {
        kernels.searchVectors(
            skipped,
            Metric.L2,
            queries,
            count,
            effort.pool(),
            Struct.of(pools, work, effort.pool()));
      } else {
        kernels.search(queries, count, effort.pool(), pools.address(), work);
      }
      handler.take(first, count, pools);
    }
  }
}

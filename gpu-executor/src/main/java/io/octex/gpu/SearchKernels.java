package io.octex.gpu;

import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Landmarks;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Sketcher;
import org.jspecify.annotations.Nullable;

/**
 * Launches the kernels that walk.
 *
 * @param filter the kernels' struct Filter, if there is one
 */
record SearchKernels(
    Stream stream, GpuShard shard, GpuGraph graph, Effort effort, @Nullable Struct filter) {
  static final int THREADS = 128;
  static final int CHUNK = 4 * THREADS;

  /** The size of the kernels' struct Work. */
  static final int WORK_BYTES = 3 * Integer.BYTES;

  private static final int CACHE_LINE_BYTES = 128;

  static void findLists(
      Stream stream,
      GpuShard shard,
      DeviceMemory coordinates,
      int count,
      int finestSpacing,
      DeviceMemory lists) {
    Model model = shard.model();
    stream.launch(
        "find_lists",
        Shape.covering(count).withLayers(model.settings().copies()),
        coordinates,
        model.sketcher().coordinates() / DeviceModel.LOAD_BYTES,
        count,
        shard.deviceModel().copies(),
        shard.grids(),
        finestSpacing,
        lists);
  }

  /** Finds, for each query, the nearest landmark of each of the shard's groups. */
  static void findLandmarks(
      Stream stream, GpuShard shard, DeviceMemory coordinates, int count, long nearest) {
    stream.launch(
        "find_landmarks",
        Shape.of(Shape.blocksFor(shard.landmarkCount(), THREADS), THREADS)
            .withLayers(Shape.blocksFor(count, Shape.WARP)),
        shard.sketches(),
        shard.landmarks(),
        shard.landmarkCount() / Landmarks.GROUP,
        coordinates,
        count,
        nearest);
  }

  /** Whether the device has the shared memory for a walk that leaves k hits. */
  boolean fits(int k) {
    String kernel = effort.fullVectors() ? vectorsKernel() : sketchesKernel();
    return k <= Effort.MAX_POOL
        && memory(kernel, k, shard.deviceModel().stagedBytes()).bytes()
            <= shard.device().sharedBytesFor(kernel);
  }

  /** Walks and, if the effort has a rerank, reranks. Without one, k is the pool's size. */
  void search(Struct queries, int count, int k, long answers, DeviceMemory work) {
    Metric metric = shard.model().format().metric();
    if (effort.fullVectors()) {
      searchVectors(Struct.NULL, metric, queries, count, k, Struct.of(answers, work, k));
      return;
    }
    if (effort.rerank() == 0) {
      searchSketches(VectorStore.none(), 0, queries, count, k, Struct.of(answers, work, k));
    } else {
      searchSketches(
          shard.vectors().struct(metric),
          shard.deviceModel().stagedBytes(),
          queries,
          count,
          k,
          Struct.of(answers, work, k));
    }
  }

  /** Walks on sketches, and leaves the rows to be reranked in as many places as the pool has. */
  void shortlist(Struct queries, int count, long shortlists, DeviceMemory work) {
    int k = effort.pool();
    searchSketches(VectorStore.none(), 0, queries, count, k, Struct.of(shortlists, work, k));
  }

  /** Walks on full vectors. In a self-search, the rows with a mark in {@code skipped} do not. */
  void searchVectors(
      long skipped, Metric metric, Struct queries, int count, int k, Struct answers) {
    int queryBytes = shard.deviceModel().stagedBytes();
    WalkMemory memory = memory(vectorsKernel(), k, queryBytes);
    stream.launch(
        vectorsKernel(),
        Shape.of(count, THREADS).withSharedBytes(memory.bytes()),
        skipped,
        queryBytes / Integer.BYTES,
        graphStruct(),
        shard.vectors().struct(metric),
        queries,
        effortStruct(),
        filter == null ? FilterProgram.NO_FILTER : filter,
        memory.struct(),
        answers);
  }

  private void searchSketches(
      Struct vectors, int queryBytes, Struct queries, int count, int k, Struct answers) {
    WalkMemory memory = memory(sketchesKernel(), k, queryBytes);
    stream.launch(
        sketchesKernel(),
        Shape.of(count, THREADS).withSharedBytes(memory.bytes()),
        shard.sketches(),
        graphStruct(),
        vectors,
        queries,
        effortStruct(),
        filter == null ? FilterProgram.NO_FILTER : filter,
        memory.struct(),
        answers);
  }

  private String vectorsKernel() {
    return "search_vectors_" + (filter != null);
  }

  private String sketchesKernel() {
    Sketcher sketcher = shard.model().sketcher();
    return "search_" + sketcher.width() + "_" + sketcher.bits() + "_" + (filter != null);
  }

  private WalkMemory memory(String kernel, int k, int queryBytes) {
    boolean cheapRows =
        filter == null
            && !effort.fullVectors()
            && shard.model().sketcher().width() <= CACHE_LINE_BYTES;
    return WalkMemory.of(effort, k, queryBytes, shard.device().sharedBytesFor(kernel), cheapRows);
  }

  private Struct graphStruct() {
    return Struct.of(
        graph.neighbors(), graph.firstRows(), graph.rowLength(), shard.model().settings().copies());
  }

  private Struct effortStruct() {
    return Struct.of(
        effort.landmarkSlack(),
        effort.read(),
        effort.starts(),
        effort.waves(),
        effort.anchor(),
        effort.slack(),
        effort.pool(),
        effort.rerank(),
        effort.rerankSlack(),
        effort.trimFrom());
  }

  /**
   * A block for each query, with shared memory for a pool of {@code room} candidates, and more
   * after it. A pool larger than a walk's lies in a {@link SpilledPools}.
   */
  static Shape withPool(int count, int room, int moreBytes) {
    return Shape.of(count, THREADS)
        .withSharedBytes((room > Effort.MAX_POOL ? 0 : poolBytes(room)) + moreBytes);
  }

  static int poolBytes(int room) {
    return 2 * (room + CHUNK) * Long.BYTES;
  }
}

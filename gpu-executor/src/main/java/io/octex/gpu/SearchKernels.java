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
 * Launches the kernels that walk, and sizes their shared memory.
 *
 * @param filter the kernels' struct Filter, if there is one
 */
record SearchKernels(
    Stream stream, GpuShard shard, GpuGraph graph, Effort effort, @Nullable Struct filter) {
  static final int THREADS = 128;
  static final int CHUNK = 4 * THREADS;

  /** The size of the kernels' struct Work. */
  static final int WORK_BYTES = 3 * Integer.BYTES;

  /**
   * Shared memory is taken from the L1 cache, which holds the sketches that are on their way. Up to
   * this pool, eight blocks with the larger visited set leave an H100's multiprocessor 60 KiB.
   */
  private static final int SMALL_POOL = 128;

  /** A pool gets so many for each chunk of its size. */
  private static final int SPARE_PLACES = 96;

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
    int needed = sharedBytes(effort, k, shard.deviceModel().stagedBytes());
    Sketcher sketcher = shard.model().sketcher();
    String kernel = effort.fullVectors() ? "vectors" : sketcher.width() + "_" + sketcher.bits();
    return k <= Effort.MAX_POOL
        && needed <= shard.device().sharedBytesFor("search_" + kernel + "_" + isFiltered());
  }

  /**
   * The dynamic shared memory of a walk. One on sketches stages the query only for its rerank, in
   * the room of the walk's own sets.
   */
  static int sharedBytes(Effort effort, int k, int queryBytes) {
    int walkBytes =
        Integer.BYTES
            * ((1 << visitedBits(effort)) + (1 << enteredBits(effort, k)) + effort.widestWave());
    return poolBytes(room(effort, k))
        + (effort.fullVectors() ? queryBytes + walkBytes : Math.max(queryBytes, walkBytes));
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
    stream.launch(
        "search_vectors_" + isFiltered(),
        Shape.of(count, THREADS).withSharedBytes(sharedBytes(effort, k, queryBytes)),
        skipped,
        queryBytes / Integer.BYTES,
        graphStruct(),
        shard.vectors().struct(metric),
        queries,
        effortStruct(),
        filter == null ? FilterProgram.NO_FILTER : filter,
        walkMemory(k),
        answers);
  }

  private void searchSketches(
      Struct vectors, int queryBytes, Struct queries, int count, int k, Struct answers) {
    Sketcher sketcher = shard.model().sketcher();
    stream.launch(
        "search_" + sketcher.width() + "_" + sketcher.bits() + "_" + isFiltered(),
        Shape.of(count, THREADS).withSharedBytes(sharedBytes(effort, k, queryBytes)),
        shard.sketches(),
        graphStruct(),
        vectors,
        queries,
        effortStruct(),
        filter == null ? FilterProgram.NO_FILTER : filter,
        walkMemory(k),
        answers);
  }

  private boolean isFiltered() {
    return filter != null;
  }

  private Struct walkMemory(int k) {
    return Struct.of(room(effort, k), visitedBits(effort), enteredBits(effort, k));
  }

  /** A large pool's waves have several chunks, whose newcomers wait in its spare places. */
  private static int room(Effort effort, int k) {
    return Math.max(k, effort.pool() + effort.pool() / CHUNK * SPARE_PLACES);
  }

  /** The smaller set has about 6% more rows scored twice, and those come from the cache. */
  private static int visitedBits(Effort effort) {
    return effort.pool() <= SMALL_POOL ? 11 : 10;
  }

  /** The least power of two that the pool's room and a chunk fill to no more than seven eighths. */
  private static int enteredBits(Effort effort, int k) {
    return Integer.SIZE - Integer.numberOfLeadingZeros((room(effort, k) + CHUNK) * 8 / 7 - 1);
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

package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Footprint;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a batch's queries with every row, or with every selected one. The rows come in slices
 * that fit the GPU's cache, so each vector leaves its memory only once for all the queries. With
 * enough queries, a {@link ProductFilter} first rules out nearly all of a slice.
 */
final class ExactScan implements AutoCloseable {
  private static final int SLICE_BYTES = 16 << 20;

  /** A few queries are each spread over several blocks, to make about this many. */
  private static final int BUSY_BLOCKS = 2048;

  private static final int MAX_SHARES = 128;
  private static final int MAX_CANDIDATES = Footprint.BATCH_QUERIES * Limits.MAX_K;

  /**
   * With fewer queries, or fewer pairs of a query and a row, the filter costs more than it saves.
   */
  private static final int FILTERED_QUERIES = 16;

  private static final long FILTERED_PAIRS = 1 << 21;

  /** The rows beyond k that every query is compared with, to give the filter its first bar. */
  private static final int FIRST_ROWS = 256;

  private record Scratch(
      DeviceMemory selection, DeviceMemory slice, DeviceMemory shares, long candidates) {}

  private final GpuShard shard;
  private final GpuQueries queries;
  private final Stream stream;
  private final Arena arena;
  private @Nullable Scratch scratch;
  private @Nullable ProductFilter filter;

  ExactScan(GpuShard shard, GpuQueries queries, Stream stream) {
    this.shard = shard;
    this.queries = queries;
    this.stream = stream;
    arena = new Arena(stream);
  }

  /** Queues the search of the selected rows or, without any, of all. */
  void launch(Struct searching, int @Nullable [] selected, Metric metric, int k, long answers) {
    int rows = selected == null ? shard.rows() : selected.length;
    int count = queries.count();
    boolean filters = count >= FILTERED_QUERIES && (long) count * rows >= FILTERED_PAIRS;
    int shares = filters ? 1 : shares(rows, count, k);
    Scratch memory = scratchFor(Long.highestOneBit(2L * count * shares * k - 1));
    Shape perQuery = SearchKernels.withPool(count, k, shard.deviceModel().stagedBytes());
    if (filters) {
      filterFor(memory).takeQueries(queries, metric);
    }
    int first = 0;
    do { // With no rows, one empty slice still empties the shares.
      long wanted =
          !filters ? rows : first == 0 ? FIRST_ROWS + k : ProductFilter.nextSlice(first, k);
      int length = (int) Math.min(wanted, Math.min(sliceRows(), rows - first));
      Struct slice = gather(selected, first, length, memory);
      stream.launch(
          "scan_slice",
          perQuery.withLayers(shares),
          shard.vectors().struct(metric),
          slice,
          filters && first > 0
              ? filterFor(memory).findSurvivors(memory.slice(), length, count, memory.shares(), k)
              : ProductFilter.NO_SURVIVORS,
          searching,
          k,
          memory.shares());
      first += length;
    } while (first < rows);
    stream.launch("pick_best", perQuery, memory.shares(), shares * k, k, answers);
  }

  @Override
  public void close() {
    scratch = null;
    filter = null;
    arena.close();
  }

  private Struct gather(int @Nullable [] selected, int first, int length, Scratch memory) {
    if (selected != null) {
      memory.selection().upload(0, IntBuffer.wrap(selected, first, length));
    }
    Struct slice =
        Struct.of(
            selected == null ? Struct.NULL : memory.selection().address(),
            memory.slice(),
            first,
            length);
    stream.launch(
        "gather_slice",
        Shape.covering(Math.max(1, length * (shard.vectors().stride() / DeviceModel.LOAD_BYTES))),
        shard.vectors().struct(Metric.L2),
        slice);
    return slice;
  }

  private static int shares(int rows, int count, int k) {
    int busy = Math.min(MAX_SHARES, Math.min(BUSY_BLOCKS, MAX_CANDIDATES / k) / count);
    return Math.max(1, Math.min(busy, rows / (4 * k + SearchKernels.CHUNK)));
  }

  private int sliceRows() {
    int rowBytes =
        Math.max(shard.vectors().stride(), ProductFilter.directionBytes(shard.model().dimension()));
    return Math.min(shard.rows(), SLICE_BYTES / rowBytes);
  }

  private Scratch scratchFor(long candidates) {
    if (scratch == null || scratch.candidates() < candidates) {
      close();
      scratch =
          new Scratch(
              arena.allocate(sliceRows(), Integer.BYTES),
              arena.allocate(sliceRows(), shard.vectors().stride()),
              arena.allocate(candidates, Long.BYTES),
              candidates);
    }
    return scratch;
  }

  /** It has room for the survivors of any search that fits the scratch memory. */
  private ProductFilter filterFor(Scratch memory) {
    if (filter == null) {
      long survivors =
          (long) queries.capacity() * ProductFilter.capacity(0) + 2 * memory.candidates();
      filter = new ProductFilter(shard, stream, arena, queries.capacity(), sliceRows(), survivors);
    }
    return filter;
  }
}

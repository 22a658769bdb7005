package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Shape;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Footprint;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a batch's queries with every row, or with every selected one. The rows come in slices
 * that fit the GPU's cache, so each vector leaves its memory only once for all the queries.
 */
final class ExactScan implements AutoCloseable {
  private static final int SLICE_BYTES = 16 << 20;

  /** A few queries are each spread over several blocks, to make about this many. */
  private static final int BUSY_BLOCKS = 2048;

  private static final int MAX_SHARES = 128;
  private static final int MAX_CANDIDATES = Footprint.BATCH_QUERIES * Limits.MAX_K;

  private record Scratch(
      DeviceMemory selection, DeviceMemory slice, DeviceMemory shares, long candidates) {}

  private final GpuShard shard;
  private final Stream stream;
  private final Arena arena;
  private @Nullable Scratch scratch;

  ExactScan(GpuShard shard, Stream stream) {
    this.shard = shard;
    this.stream = stream;
    arena = new Arena(stream);
  }

  /** Queues the search of the selected rows or, without any, of all. */
  void launch(int @Nullable [] selected, Struct queries, int count, int k, PinnedMemory answers) {
    int rows = selected == null ? shard.rows() : selected.length;
    VectorStore vectors = shard.vectors();
    int sliceRows = Math.min(shard.rows(), SLICE_BYTES / vectors.stride());
    int shares =
        Math.max(
            1,
            Math.min(
                Math.min(MAX_SHARES, Math.min(BUSY_BLOCKS, MAX_CANDIDATES / k) / count),
                rows / (4 * k + SearchKernels.CHUNK)));
    Scratch memory = scratchFor(sliceRows, Long.highestOneBit(2L * count * shares * k - 1));
    Shape perQuery = SearchKernels.withPool(count, k, shard.deviceModel().stagedBytes());
    // With no rows, one empty slice still empties the shares.
    for (int first = 0; first < Math.max(1, rows); first += sliceRows) {
      int length = Math.min(sliceRows, rows - first);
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
          Shape.covering(Math.max(1, length * (vectors.stride() / DeviceModel.LOAD_BYTES))),
          vectors.struct(),
          slice);
      stream.launch(
          "scan_slice",
          perQuery.withLayers(shares),
          vectors.struct(),
          slice,
          queries,
          k,
          memory.shares());
    }
    stream.launch("merge_shares", perQuery, memory.shares(), shares, k, answers.address());
  }

  @Override
  public void close() {
    scratch = null;
    arena.close();
  }

  private Scratch scratchFor(int sliceRows, long candidates) {
    if (scratch == null || scratch.candidates() < candidates) {
      close();
      scratch =
          new Scratch(
              arena.allocate(sliceRows, Integer.BYTES),
              arena.allocate(sliceRows, shard.vectors().stride()),
              arena.allocate(candidates, Long.BYTES),
              candidates);
    }
    return scratch;
  }
}

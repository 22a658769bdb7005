package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.PinnedMemory;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.VectorFormat;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A shard's full vectors, each padded to whole loads, in GPU memory or in pinned host memory. */
final class VectorStore {
  /** JCuda pins less than 2 GiB at a time. */
  private static final int PINNED_CHUNK_BYTES = 1 << 30;

  /** Copies whole rows to or from a byte offset in a chunk. */
  private interface Copy {
    void run(long offset, ByteBuffer rows);
  }

  private record Chunk(long address, Copy write, Copy read) {}

  private final int rows;
  private final int vectorBytes;
  private final int stride;
  private final int chunkRows;
  private final List<Chunk> chunks = new ArrayList<>();
  private final DeviceMemory chunkAddresses;
  private final ElementType type;
  private final VectorPlace place;

  VectorStore(VectorFormat format, int rows, VectorPlace place, Arena arena) {
    this.rows = rows;
    this.place = place;
    vectorBytes = format.vectorBytes();
    stride = DeviceModel.pad(vectorBytes);
    chunkRows =
        place == VectorPlace.HOST
            ? Integer.highestOneBit(PINNED_CHUNK_BYTES / stride)
            : Limits.MAX_SHARD_ROWS;

    for (int first = 0; first < rows; first += chunkRows) {
      int count = Math.min(chunkRows, rows - first);
      if (place == VectorPlace.HOST) {
        PinnedMemory memory = arena.pin(count, stride);
        chunks.add(
            new Chunk(
                memory.address(),
                (offset, block) -> memory.buffer().position((int) offset).put(block),
                (offset, block) ->
                    block.put(memory.buffer().slice((int) offset, block.remaining()))));
      } else {
        DeviceMemory memory = arena.allocate(count, stride);
        chunks.add(new Chunk(memory.address(), memory::upload, memory::download));
      }
    }
    chunkAddresses =
        arena.copyOf(LongBuffer.wrap(chunks.stream().mapToLong(Chunk::address).toArray()));
    type = format.type();
  }

  /** The kernels' struct Vectors for a search that does not rerank by itself. */
  static Struct none() {
    return Struct.of(Struct.NULL, 0, 0, 0, 0, false);
  }

  /** The kernels' struct Vectors, for distances by this metric. */
  Struct struct(Metric metric) {
    return Struct.of(
        chunkAddresses,
        Integer.numberOfTrailingZeros(chunkRows),
        stride / DeviceModel.LOAD_BYTES,
        type,
        metric == Metric.IP,
        place == VectorPlace.ENGINE);
  }

  VectorPlace place() {
    return place;
  }

  int stride() {
    return stride;
  }

  void get(int firstRow, ByteBuffer block) {
    Objects.checkFromIndexSize(firstRow, block.remaining() / vectorBytes, rows);
    for (int at = block.position(), row = firstRow; at < block.limit(); at += vectorBytes, row++) {
      chunks
          .get(row / chunkRows)
          .read()
          .run((long) (row % chunkRows) * stride, block.slice(at, vectorBytes));
    }
  }

  void put(int firstRow, ByteBuffer block) {
    int end = firstRow + block.remaining() / vectorBytes;
    Objects.checkFromToIndex(firstRow, end, rows);
    ByteBuffer padded = pad(block);
    for (int row = firstRow; row < end; ) {
      int count = Math.min(end - row, chunkRows - row % chunkRows);
      chunks
          .get(row / chunkRows)
          .write()
          .run(
              (long) (row % chunkRows) * stride,
              padded.slice((row - firstRow) * stride, count * stride));
      row += count;
    }
  }

  private ByteBuffer pad(ByteBuffer block) {
    if (stride == vectorBytes) {
      return block.slice();
    }
    int count = block.remaining() / vectorBytes;
    ByteBuffer padded = ByteBuffer.allocate(count * stride);
    for (int row = 0; row < count; row++) {
      padded.put(row * stride, block, block.position() + row * vectorBytes, vectorBytes);
    }
    return padded;
  }
}

package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.filter.RankedColumn;
import io.octex.lattice.filter.RowPositions;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * What filters need of one shard, in GPU memory. Each table is copied there at its first use, and
 * stays until the shard is closed. Safe for many threads.
 */
final class FilterTables implements AutoCloseable {
  /** The addresses of a {@link RankedColumn}'s arrays. */
  record ColumnTables(long ranks, long listStarts, long postings) {}

  /** The addresses of each position's row and of each row's first position. */
  record TwinTables(long rows, long rowStarts) {}

  private static final TwinTables NO_TWINS = new TwinTables(Struct.NULL, Struct.NULL);

  private final Arena arena;
  private final Map<RankedColumn, ColumnTables> columns = new ConcurrentHashMap<>();
  private final Map<RowPositions, TwinTables> twins = new ConcurrentHashMap<>();

  FilterTables(Stream stream) {
    arena = new Arena(stream);
  }

  ColumnTables of(RankedColumn column) {
    ColumnTables known = columns.get(column);
    return known != null ? known : columns.computeIfAbsent(column, this::upload);
  }

  TwinTables of(RowPositions positions) {
    return positions.hasTwins() ? twins.computeIfAbsent(positions, this::upload) : NO_TWINS;
  }

  @Override
  public synchronized void close() {
    arena.close();
  }

  private ColumnTables upload(RankedColumn column) {
    int[] starts = column.listStarts();
    long[] addresses =
        upload(column.ranks(), starts == null ? new int[0] : starts, column.postings());
    return new ColumnTables(
        addresses[0], starts == null ? Struct.NULL : addresses[1], addresses[2]);
  }

  private TwinTables upload(RowPositions positions) {
    int[] starts = IntStream.rangeClosed(0, positions.rows()).map(positions::start).toArray();
    int[] rows = new int[positions.positions()];
    for (int row = 0; row < positions.rows(); row++) {
      Arrays.fill(rows, starts[row], starts[row + 1], row);
    }
    long[] addresses = upload(rows, starts);
    return new TwinTables(addresses[0], addresses[1]);
  }

  /** One allocation holds them all, so that a card that is too full keeps no part of them. */
  private synchronized long[] upload(int[]... arrays) {
    long words = Arrays.stream(arrays).mapToLong(array -> array.length).sum();
    DeviceMemory memory = arena.allocate(words, Integer.BYTES);
    long[] addresses = new long[arrays.length];
    long offset = 0;
    for (int i = 0; i < arrays.length; i++) {
      memory.upload(offset, IntBuffer.wrap(arrays[i]));
      addresses[i] = memory.address() + offset;
      offset += (long) arrays[i].length * Integer.BYTES;
    }
    return addresses;
  }
}

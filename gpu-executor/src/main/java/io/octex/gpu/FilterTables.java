package io.octex.gpu;

import io.octex.gpu.cuda.Arena;
import io.octex.gpu.cuda.DeviceMemory;
import io.octex.gpu.cuda.Stream;
import io.octex.gpu.cuda.Struct;
import io.octex.lattice.filter.RankedColumn;
import io.octex.lattice.filter.RowPositions;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * What filters need of one shard, in GPU memory. Each table is copied there at its first use, and
 * stays until the shard is closed, or the garbage collector has taken its column. Safe for many
 * threads.
 */
final class FilterTables implements AutoCloseable {
  /** The addresses of a {@link RankedColumn}'s arrays. */
  record ColumnTables(long ranks, long listStarts, long postings) {}

  /** The addresses of each position's row and of each row's first position. */
  record TwinTables(long rows, long rowStarts) {}

  private static final TwinTables NO_TWINS = new TwinTables(Struct.NULL, Struct.NULL);

  private final Stream stream;
  private final Map<RankedColumn, ColumnTables> columns =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The memory of each table, by a reference to what it is a copy of. */
  private final Map<Reference<Object>, Arena> memories = new HashMap<>();

  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final Map<RowPositions, TwinTables> twins = new ConcurrentHashMap<>();

  FilterTables(Stream stream) {
    this.stream = stream;
  }

  ColumnTables of(RankedColumn column) {
    ColumnTables known = columns.get(column);
    return known != null ? known : upload(column);
  }

  TwinTables of(RowPositions positions) {
    return positions.hasTwins() ? twins.computeIfAbsent(positions, this::upload) : NO_TWINS;
  }

  @Override
  public synchronized void close() {
    memories.values().forEach(Arena::close);
    memories.clear();
  }

  private synchronized ColumnTables upload(RankedColumn column) {
    ColumnTables tables = columns.get(column);
    if (tables == null) {
      int[] starts = column.listStarts();
      long[] addresses =
          upload(column, column.ranks(), starts == null ? new int[0] : starts, column.postings());
      tables =
          new ColumnTables(addresses[0], starts == null ? Struct.NULL : addresses[1], addresses[2]);
      columns.put(column, tables);
    }
    return tables;
  }

  private TwinTables upload(RowPositions positions) {
    int[] starts = IntStream.rangeClosed(0, positions.rows()).map(positions::start).toArray();
    int[] rows = new int[positions.positions()];
    for (int row = 0; row < positions.rows(); row++) {
      Arrays.fill(rows, starts[row], starts[row + 1], row);
    }
    long[] addresses = upload(positions, rows, starts);
    return new TwinTables(addresses[0], addresses[1]);
  }

  /** One allocation holds them all, so that a card that is too full keeps no part of them. */
  private synchronized long[] upload(Object original, int[]... arrays) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      Objects.requireNonNull(memories.remove(gone)).close();
    }
    Arena arena = new Arena(stream);
    memories.put(new WeakReference<>(original, collected), arena);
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

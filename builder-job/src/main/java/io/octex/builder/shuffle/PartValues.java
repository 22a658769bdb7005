package io.octex.builder.shuffle;

import io.octex.builder.spark.SpillFile;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnSource;
import io.octex.lattice.column.Values;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a part's ids, which arrive in any order and leave in the order of the ids.
 *
 * <p>All twins of a vector meet in one part, each with its own values, so these may be far more
 * than a part should hold. Beyond a budget they go to disk, and are sorted there a run of positions
 * at a time.
 */
final class PartValues implements ColumnSource, Closeable {
  /** An array's header, and the reference to it. */
  private static final int ROW_OVERHEAD = 24;

  private static final int BLOCK_BYTES = 1 << 18;

  private record Placed(int position, byte[] row) implements Serializable {}

  private final List<Column> columns;
  private final long budget;

  /** As {@link ColumnBytes}, in the order of their arrival. */
  private final ArrayList<byte[]> held = new ArrayList<>();

  private final IntStream.Builder sizes = IntStream.builder();
  private final List<ColumnBlock> sorted = new ArrayList<>();
  private final List<SpillFile<Values>> sortedOnDisk = new ArrayList<>();
  private @Nullable SpillFile<byte[]> spilled;
  private long heldBytes;

  PartValues(List<Column> columns, long budget) {
    this.columns = columns;
    this.budget = budget;
  }

  void add(byte[] row) throws IOException {
    sizes.add(row.length + ROW_OVERHEAD);
    held.add(row);
    heldBytes += row.length + ROW_OVERHEAD;
    if (heldBytes > budget) {
      spill();
    }
  }

  /** Call this once, after the last row, with {@link Part#arrivals}. */
  void sort(int[] arrivals) throws IOException {
    if (spilled == null) {
      sorted.addAll(decode(IntStream.of(arrivals).mapToObj(held::get).iterator()));
      held.clear();
      return;
    }
    for (int i = 0; i < columns.size(); i++) {
      sortedOnDisk.add(new SpillFile<>());
    }
    for (SpillFile<Placed> run : distribute(spill(), arrivals)) {
      try (run) {
        Iterator<byte[]> rows =
            StreamSupport.stream(run.spliterator(), false)
                .sorted(Comparator.comparingInt(Placed::position))
                .map(Placed::row)
                .iterator();
        for (ColumnBlock block : decode(rows)) {
          for (int i = 0; i < columns.size(); i++) {
            sortedOnDisk.get(i).add(block.values(i));
          }
        }
      }
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterable<Values> blocks(int column) {
    return spilled == null
        ? sorted.stream().map(block -> block.values(column)).toList()
        : sortedOnDisk.get(column);
  }

  /** Other files are left only by a failure, and go with the task. */
  @Override
  public void close() throws IOException {
    IOUtils.close(sortedOnDisk.toArray(Closeable[]::new));
  }

  private SpillFile<byte[]> spill() throws IOException {
    if (spilled == null) {
      spilled = new SpillFile<>();
    }
    for (byte[] row : held) {
      spilled.add(row);
    }
    held.clear();
    heldBytes = 0;
    return spilled;
  }

  /**
   * Cuts the positions into runs that each fit the budget, and moves every row to its run's file.
   */
  private List<SpillFile<Placed>> distribute(SpillFile<byte[]> rows, int[] arrivals)
      throws IOException {
    int[] bytes = sizes.build().toArray();
    int[] positions = new int[arrivals.length];
    NavigableMap<Integer, SpillFile<Placed>> runs = new TreeMap<>();
    long room = 0;
    for (int position = 0; position < arrivals.length; position++) {
      if (room <= 0) {
        runs.put(position, new SpillFile<>());
        room = budget;
      }
      room -= bytes[arrivals[position]];
      positions[arrivals[position]] = position;
    }
    try (rows) {
      int arrival = 0;
      for (byte[] row : rows) {
        int position = positions[arrival++];
        runs.floorEntry(position).getValue().add(new Placed(position, row));
      }
    }
    return List.copyOf(runs.values());
  }

  private List<ColumnBlock> decode(Iterator<byte[]> rows) {
    List<ColumnBlock> blocks = new ArrayList<>();
    while (rows.hasNext()) {
      ColumnBlock block = new ColumnBlock(columns);
      while (rows.hasNext() && block.bytes() < BLOCK_BYTES) {
        ColumnBytes.read(ByteBuffer.wrap(rows.next()), block);
      }
      blocks.add(block);
    }
    return blocks;
  }
}

package io.octex.format.tables;

import io.octex.lattice.engine.Lists;
import io.octex.lattice.engine.Shard;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * {@code lists.arrow}: for each cell that has a list, its key and its rows. A key is the grid's
 * number above the 48-bit fragment. Keys ascend, and no batch spans two grids.
 *
 * <p>Only one batch is on the heap at a time. An engine must know the size of a grid's lists before
 * it can place the first, so a load reads the file twice: {@link #measure}, and then {@link #load}.
 */
final class ListsFile {
  private static final int FRAGMENT_BITS = 48;

  private final Shard shard;
  private final int[] cells;
  private final int[] entries;

  /** For one load into this shard. */
  ListsFile(Shard shard) {
    this.shard = shard;
    cells = new int[shard.model().copies().grids()];
    entries = new int[cells.length];
  }

  static void write(OutputStream out, String build, Shard shard, int batchBytes)
      throws IOException {
    int batchCells =
        batchBytes / (2 * Long.BYTES + Integer.BYTES * shard.model().settings().listLength());
    try (ArrowOutput arrow =
        new ArrowOutput(
            out, build, Fields.plain("cell", Fields.UINT64), Fields.list("rows", Fields.INT32))) {
      for (int grid = 0; grid < shard.model().copies().grids(); grid++) {
        shard.buildLists(grid, batchCells, piece -> writeBatch(arrow, piece));
      }
      arrow.finish();
    }
  }

  void measure(InputStream in) throws IOException {
    ArrowInput.forEachBatch(
        in,
        batch -> {
          int grid = gridOf(batch);
          cells[grid] += batch.rows();
          entries[grid] += batch.column("rows").offsets()[batch.rows()];
        });
  }

  void load(InputStream in) throws IOException {
    List<Consumer<Lists>> grids = new ArrayList<>();
    for (int grid = 0; grid < cells.length; grid++) {
      grids.add(shard.putLists(grid, cells[grid], entries[grid]));
    }
    ArrowInput.forEachBatch(in, batch -> grids.get(gridOf(batch)).accept(readBatch(batch)));
  }

  private static void writeBatch(ArrowOutput arrow, Lists piece) throws IOException {
    ByteBuffer keys = arrow.array(piece.cells()).buffer(piece.cells() * Long.BYTES);
    for (long fragment : piece.fragments()) {
      keys.putLong(((long) piece.grid() << FRAGMENT_BITS) | fragment);
    }
    arrow.array(piece.cells()).offsets(piece.starts(), 0, piece.cells());
    int[] rows = piece.rows();
    arrow.array(rows.length).buffer(rows.length * Integer.BYTES).asIntBuffer().put(rows);
    arrow.endBatch(piece.cells());
  }

  private static Lists readBatch(ArrowInput batch) {
    LongBuffer keys = batch.column("cell").buffer().asLongBuffer();
    long[] fragments = new long[keys.remaining()];
    Arrays.setAll(fragments, cell -> keys.get(cell) & ((1L << FRAGMENT_BITS) - 1));
    int[] starts = batch.column("rows").offsets();
    IntBuffer entries = batch.array().buffer().asIntBuffer();
    int[] rows = new int[entries.remaining()];
    entries.get(rows);
    return new Lists(gridOf(batch), fragments, starts, rows);
  }

  private static int gridOf(ArrowInput batch) {
    return (int) (batch.column("cell").buffer().getLong() >>> FRAGMENT_BITS);
  }
}

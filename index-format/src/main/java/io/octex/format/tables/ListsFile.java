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

/**
 * {@code lists.arrow}: for each cell that has a list, its key and its rows. A key is the grid's
 * number above the 48-bit fragment. Keys ascend, and no batch spans two grids.
 */
final class ListsFile {
  private static final int FRAGMENT_BITS = 48;

  private final Shard shard;
  private final List<Lists> pieces = new ArrayList<>();
  private int grid;

  private ListsFile(Shard shard) {
    this.shard = shard;
  }

  static void write(OutputStream out, String build, Shard shard, int batchBytes)
      throws IOException {
    int batchCells =
        batchBytes / (2 * Long.BYTES + Integer.BYTES * shard.model().settings().listLength());
    try (ArrowOutput arrow =
        new ArrowOutput(
            out, build, Fields.plain("cell", Fields.UINT64), Fields.list("rows", Fields.INT32))) {
      for (int grid = 0; grid < shard.model().copies().grids(); grid++) {
        Lists lists = shard.buildLists(grid);
        for (int first = 0; first < lists.cells(); first += batchCells) {
          writeBatch(arrow, lists, first, Math.min(lists.cells(), first + batchCells));
        }
      }
      arrow.finish();
    }
  }

  /** Gives the shard every grid's lists, and returns it. */
  static Shard read(InputStream in, Shard shard) throws IOException {
    ListsFile file = new ListsFile(shard);
    ArrowInput.forEachBatch(in, batch -> file.add(readBatch(batch)));
    file.putGridsBelow(shard.model().copies().grids());
    return shard;
  }

  private static void writeBatch(ArrowOutput arrow, Lists lists, int first, int end)
      throws IOException {
    ByteBuffer keys = arrow.array(end - first).buffer((end - first) * Long.BYTES);
    for (int cell = first; cell < end; cell++) {
      keys.putLong(((long) lists.grid() << FRAGMENT_BITS) | lists.fragments()[cell]);
    }
    arrow.array(end - first).offsets(lists.starts(), first, end);
    int entries = lists.starts()[end] - lists.starts()[first];
    arrow
        .array(entries)
        .buffer(entries * Integer.BYTES)
        .asIntBuffer()
        .put(lists.rows(), lists.starts()[first], entries);
    arrow.endBatch(end - first);
  }

  private static Lists readBatch(ArrowInput batch) {
    LongBuffer keys = batch.column("cell").buffer().asLongBuffer();
    long[] fragments = new long[keys.remaining()];
    Arrays.setAll(fragments, cell -> keys.get(cell) & ((1L << FRAGMENT_BITS) - 1));
    int[] starts = batch.column("rows").offsets();
    IntBuffer entries = batch.array().buffer().asIntBuffer();
    int[] rows = new int[entries.remaining()];
    entries.get(rows);
    return new Lists((int) (keys.get(0) >>> FRAGMENT_BITS), fragments, starts, rows);
  }

  private void add(Lists piece) {
    putGridsBelow(piece.grid());
    pieces.add(piece);
  }

  private void putGridsBelow(int end) {
    for (; grid < end; grid++) {
      shard.putLists(joinPieces());
      pieces.clear();
    }
  }

  private Lists joinPieces() {
    int cells = pieces.stream().mapToInt(Lists::cells).sum();
    int entries = pieces.stream().mapToInt(piece -> piece.rows().length).sum();
    Lists joined = new Lists(grid, new long[cells], new int[cells + 1], new int[entries]);
    int cell = 0;
    for (Lists piece : pieces) {
      int start = joined.starts()[cell];
      System.arraycopy(piece.fragments(), 0, joined.fragments(), cell, piece.cells());
      System.arraycopy(piece.rows(), 0, joined.rows(), start, piece.rows().length);
      for (int i = 1; i <= piece.cells(); i++) {
        joined.starts()[++cell] = start + piece.starts()[i];
      }
    }
    return joined;
  }
}

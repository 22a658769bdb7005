package io.octex.lattice.cpu;

import static io.octex.lattice.engine.Candidates.NO_ROW;

import io.octex.lattice.engine.Table;
import io.octex.lattice.simd.RowTable;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a pass. A neighbor row is its leading forward neighbors, then the rows that
 * list it, by their rank for it and then by number, then its other forward neighbors.
 */
final class ReverseEdges {
  private static final float MIN_LENGTH_SHARE = 0.75f;

  /** The rows that one thread fills. */
  private record Range(int first, int end) {}

  private final RowTable neighbors;
  private final @Nullable RowTable lengths;
  private final int rowLength;
  private final byte[] filled;

  private ReverseEdges(CpuShard shard, Graph graph, byte[] filled) {
    neighbors = graph.neighbors();
    rowLength = graph.rowLength();
    lengths = shard.model().sketcher().keepsLengths() ? shard.table(Table.LENGTHS) : null;
    this.filled = filled;
  }

  /** Rewrites the graph's first rows, one for each of {@code filled}, after so many entries. */
  static void link(CpuShard shard, RowTable forward, int leading, Graph graph, byte[] filled) {
    ReverseEdges edges = new ReverseEdges(shard, graph, filled);
    int share = (filled.length + shard.workers().threads() - 1) / shard.workers().threads();
    shard
        .workers()
        .forEach(
            shard.workers().threads(),
            () ->
                thread -> {
                  Range own =
                      new Range(thread * share, Math.min(filled.length, (thread + 1) * share));
                  edges.appendForward(own, forward, 0, leading);
                  edges.appendReverse(own, forward);
                  edges.appendForward(own, forward, leading, edges.rowLength);
                  edges.closeRows(own);
                });
  }

  private void appendForward(Range own, RowTable forward, int firstRank, int endRank) {
    for (int row = own.first(); row < own.end(); row++) {
      for (int rank = firstRank; rank < endRank; rank++) {
        append(row, forward.getInt(row, rank));
      }
    }
  }

  private void appendReverse(Range own, RowTable forward) {
    for (int rank = 0; rank < rowLength; rank++) {
      for (int row = 0; row < filled.length; row++) {
        int neighbor = forward.getInt(row, rank);
        if (neighbor >= own.first() && neighbor < own.end() && isLongEnough(row, neighbor)) {
          append(neighbor, row);
        }
      }
    }
  }

  /** Under inner product a much shorter row is no answer to a query that its neighbor answers. */
  private boolean isLongEnough(int row, int neighbor) {
    return lengths == null
        || lengths.getFloat(row) >= MIN_LENGTH_SHARE * lengths.getFloat(neighbor);
  }

  private void closeRows(Range own) {
    for (int row = own.first(); row < own.end(); row++) {
      for (int i = filled[row]; i < rowLength; i++) {
        neighbors.setInt(row, i, NO_ROW);
      }
    }
  }

  private void append(int row, int entry) {
    if (entry == NO_ROW || filled[row] == rowLength) {
      return;
    }
    for (int i = 0; i < filled[row]; i++) {
      if (neighbors.getInt(row, i) == entry) {
        return;
      }
    }
    neighbors.setInt(row, filled[row]++, entry);
  }
}

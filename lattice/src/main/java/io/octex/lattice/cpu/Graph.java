package io.octex.lattice.cpu;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Table;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;

/**
 * Neighbor rows to walk on.
 *
 * @param firstRows how many of the shard's first rows a walk may start from
 */
record Graph(RowTable neighbors, int rowLength, int firstRows) {
  /** The shard's own. Before the first pass it has no neighbor rows, and walks have no waves. */
  static Graph of(CpuShard shard) {
    int rowLength = shard.model().settings().rowLength();
    return new Graph(
        shard.has(Table.NEIGHBORS) ? shard.table(Table.NEIGHBORS) : new RowTable(0, 1),
        rowLength,
        shard.rows());
  }

  /** A row's entries, up to the first that is missing. */
  int[] entries(int row) {
    int[] entries = new int[rowLength];
    int count = 0;
    while (count < rowLength && neighbors.getInt(row, count) != Candidates.NO_ROW) {
      entries[count] = neighbors.getInt(row, count);
      count++;
    }
    return Arrays.copyOf(entries, count);
  }

  /** Gives a row the first of these entries. */
  void setEntries(int row, int[] entries) {
    for (int i = 0; i < rowLength; i++) {
      neighbors.setInt(row, i, i < entries.length ? entries[i] : Candidates.NO_ROW);
    }
  }

  /** Room for the neighbor rows of so many rows, of the same kind as these. */
  Graph blank(int rows) {
    return new Graph(new RowTable(rows, Integer.BYTES * rowLength), rowLength, firstRows);
  }
}

package io.octex.runtime.column;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.filter.RankedColumn;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/**
 * Sorts a column's distinct values, and finds the rank of each cell. Strings stay in their file.
 *
 * @param type that of the values, or of a list's elements
 */
record Ranker(Cells cells, ColumnType type) {
  /** Stands in for the cell of a null list's only element. */
  private static final long NULL_LIST = -1;

  Ranking ofValues(IntToLongFunction cellAt, int positions) {
    int[] ranks = new int[positions];
    Dictionary values = rank(cellAt, ranks);
    return new Ranking(values, RankedColumn.of(ranks, values.size() + 1));
  }

  Ranking ofLists(IntToLongFunction cellAt, int positions) {
    int[] starts = new int[positions + 1];
    LongStream.Builder elements = LongStream.builder();
    for (int position = 0; position < positions; position++) {
      long list = cellAt.applyAsLong(position);
      int length = cells.isNull(list) ? 1 : Cells.length(cells.word(list));
      for (int i = 0; i < length; i++) {
        elements.add(cells.isNull(list) ? NULL_LIST : Cells.element(cells.word(list), i));
      }
      starts[position + 1] = Math.addExact(starts[position], length);
    }
    long[] elementCells = elements.build().toArray();
    int[] ranks = new int[elementCells.length];
    Dictionary values = rank(element -> elementCells[element], ranks);
    return new Ranking(values, RankedColumn.ofLists(starts, ranks, values.size() + 2));
  }

  /** Numbers the distinct values as they come, so that only they need sorting. */
  private Dictionary rank(IntToLongFunction cellAt, int[] ranks) {
    DistinctWords distinct = new DistinctWords(cells, Cells.hasBytes(type));
    for (int i = 0; i < ranks.length; i++) {
      long cell = cellAt.applyAsLong(i);
      ranks[i] =
          cell == NULL_LIST ? ~1 : cells.isNull(cell) ? ~0 : distinct.numberOf(cells.word(cell));
    }
    long[] sorted = distinct.sorted();
    int[] rankOfNumber = new int[sorted.length];
    for (int rank = 0; rank < sorted.length; rank++) {
      rankOfNumber[distinct.numberOf(sorted[rank])] = rank;
    }
    Arrays.setAll(ranks, i -> ranks[i] < 0 ? sorted.length + ~ranks[i] : rankOfNumber[ranks[i]]);
    return new Dictionary(cells, type, sorted);
  }
}

package io.octex.runtime.column;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.column.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column of one segment: a value for each position. Safe for many threads. */
public final class StoredColumn {
  private final Cells cells;
  private final ColumnType type;
  private final long firstCell;
  private final int positions;
  private final int @Nullable [] order;
  private volatile @Nullable Ranking ranking;

  StoredColumn(
      Cells cells, ColumnType type, long firstCell, int positions, int @Nullable [] order) {
    this.order = order;
    this.cells = cells;
    this.type = type;
    this.firstCell = firstCell;
    this.positions = positions;
  }

  /** Appends a position's value. */
  public void read(int position, Values target) {
    cells.read(cell(position), target);
  }

  /** The heap that a position's value takes once it is read. */
  public long bytes(int position) {
    return bytes(cell(position), type);
  }

  /** Ranks the values at the first call, which takes a sort. */
  public Ranking ranking() {
    Ranking known = ranking;
    return known == null ? rank() : known;
  }

  int positions() {
    return positions;
  }

  boolean isRanked() {
    return ranking != null;
  }

  private synchronized Ranking rank() {
    Ranking known = ranking;
    if (known == null) {
      ColumnType element = type.element();
      known =
          element == null
              ? new Ranker(cells, type).ofValues(this::cell, positions)
              : new Ranker(cells, element).ofLists(this::cell, positions);
      ranking = known;
    }
    return known;
  }

  private long bytes(long cell, ColumnType of) {
    long word = cells.word(cell);
    long bytes = Long.BYTES;
    bytes +=
        of.kind() == Kind.STRING ? Cells.length(word) : of.kind() == Kind.DECIMAL ? Long.BYTES : 0;
    ColumnType element = of.element();
    for (int i = 0; element != null && i < Cells.length(word); i++) {
      bytes += bytes(Cells.element(word, i), element);
    }
    return bytes;
  }

  long cell(int position) {
    return firstCell
        + (long) (order == null ? Objects.checkIndex(position, positions) : order[position])
            * Cells.BYTES;
  }
}

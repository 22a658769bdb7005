package io.octex.lattice.column;

import java.util.List;

/** Several columns' values for a run of ids that may be too large for memory. */
public interface ColumnSource {
  List<Column> columns();

  /** All values of one column, a block at a time. */
  Iterable<Values> blocks(int column);
}

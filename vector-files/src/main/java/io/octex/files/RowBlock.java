package io.octex.files;

import io.octex.files.row.BadRow;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.simd.Arithmetic;
import java.util.List;

/**
 * Consecutive rows of an input.
 *
 * @param ids the id of each row that could be read
 * @param values the vectors of those rows, one after another; they may still hold NaN or infinity
 * @param columns the values of the requested columns in those rows
 * @param badRows the rows among them that could not be read, such as those with a null vector
 */
public record RowBlock(Ids ids, float[] values, ColumnBlock columns, List<BadRow> badRows) {
  public int rows() {
    return ids.size();
  }

  /**
   * Hashes a row's vector and columns as they were read, whatever the form and the types of the
   * input.
   */
  public long hash(int row) {
    int dimension = values.length / rows();
    return Arithmetic.FASTEST.fingerprint(values, row * dimension, dimension) + columns.hash(row);
  }

  /** Names the first bad row, where none may be skipped, as among queries. */
  public void requireNoBadRows() {
    if (!badRows.isEmpty()) {
      throw new InvalidInputException(badRows.get(0).message());
    }
  }
}

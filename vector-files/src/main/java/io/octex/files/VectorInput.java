package io.octex.files;

import io.octex.files.column.Columns;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's vectors: what they look like, and the splits that hold them, in input order.
 *
 * @param positional whether the ids are row positions, because the input has no id column
 * @param vectorColumn the column or HDF5 dataset that was taken for the vectors, with dots if it is
 *     nested; null if the files hold a bare matrix
 * @param idColumn the one that was taken for the ids; null if they are positions
 * @param valueColumns the columns that are read with each id
 * @param columnNames of all columns that any file has, taken or not
 */
public record VectorInput(
    int dimension,
    IdType idType,
    boolean positional,
    List<Split> splits,
    @Nullable String vectorColumn,
    @Nullable String idColumn,
    List<Column> valueColumns,
    List<String> columnNames) {
  /** The columns that were taken. */
  public Columns columns() {
    return new Columns(idColumn, vectorColumn);
  }
}

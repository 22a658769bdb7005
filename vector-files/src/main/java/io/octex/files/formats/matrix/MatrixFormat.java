package io.octex.files.formats.matrix;

import io.octex.files.column.Columns;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.spi.Format;
import io.octex.files.value.MatchedColumns;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;

/** A format that holds a bare matrix, with no columns to choose from and no ids. */
public interface MatrixFormat extends Format {
  /** Reads the header and checks it against the file's length. */
  Matrix matrix(OpenFile file, Role role) throws IOException;

  @Override
  default Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    String id = columns.id();
    if ((id != null && !id.isEmpty()) || columns.vector() != null) {
      throw file.invalid(
          "this format has no columns; leave out "
              + OptionName.ID_COLUMN
              + " and "
              + OptionName.VECTOR_COLUMN);
    }
    Matrix matrix = matrix(file, role);
    if (matrix.rows() == 0) {
      return Optional.empty();
    }
    file.location().checkDimension(matrix.columns());
    return Optional.of(
        new Contents(
            OptionalInt.of((int) matrix.columns()),
            IdKind.POSITIONS,
            Columns.AUTOMATIC,
            matrix.pieces(),
            MatchedColumns.NONE));
  }
}

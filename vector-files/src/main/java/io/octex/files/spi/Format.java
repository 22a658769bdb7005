package io.octex.files.spi;

import io.octex.files.column.Columns;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.value.MatchedColumns;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A kind of vector file. To add one, implement this in a new package under {@code formats}, and
 * list it in {@code Formats}.
 */
public interface Format {
  /** What messages call such a file: "the file is not ...". */
  String title();

  /** How the names of such files end, in lower case and with the dot. */
  List<String> extensions();

  /** Checks a file and cuts it into pieces. A file without rows gives nothing. */
  Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException;

  /** Whether a row may leave out a null, so that a column of nulls leaves no trace in a file. */
  default boolean omitsNulls() {
    return false;
  }

  default boolean matches(Location file) {
    return extensions().stream().anyMatch(file::hasExtension);
  }

  /** Which vectors to take from a file that holds both those to index and queries. */
  enum Role {
    BASE,
    QUERIES
  }

  /**
   * What one file holds.
   *
   * @param dimension absent if no row of the file has a vector
   * @param columns those that are read; null where the file has none
   * @param values the requested columns that it has, which its pieces' cursors fill in
   * @param unusedIndex the pandas index, if the file has one and its ids fell back to row positions
   *     by default
   */
  record Contents(
      OptionalInt dimension,
      IdKind ids,
      Columns columns,
      List<Piece> pieces,
      MatchedColumns values,
      Optional<PandasIndex> unusedIndex) {
    public Contents(
        OptionalInt dimension,
        IdKind ids,
        Columns columns,
        List<Piece> pieces,
        MatchedColumns values) {
      this(dimension, ids, columns, pieces, values, Optional.empty());
    }
  }
}

package io.octex.files.formats.parquet;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnNames;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.PandasIndex;
import io.octex.files.spi.Piece;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.util.List;

/** A Parquet file that is read for its ids alone. */
public final class ParquetIdList {
  private final ParquetTable table;
  private final InputColumn column;

  public ParquetIdList(OpenFile file) throws IOException {
    table = new ParquetTable(file);
    column = new ColumnChoice(file.location().toString(), table.columns()).listedIds();
    if (!ColumnNames.isUsualId(column)) {
      refuseIdsInPandasIndex(file, table, column);
    }
  }

  public InputColumn column() {
    return column;
  }

  /** The type that the column's values are read as. */
  public IdType type() {
    return table.idKind(column).type();
  }

  /** The pieces of the file. Their cursors fill in only the id of a row. */
  public List<Piece> pieces() {
    return table.pieces(List.of(table.idField(column)));
  }

  /** If a pandas frame's index is called id, the file's only stored column is not the ids. */
  private static void refuseIdsInPandasIndex(OpenFile file, ParquetTable table, InputColumn only)
      throws IOException {
    if (PandasIndex.of(table.metadata(), table.columns(), table.rows())
        .filter(index -> ColumnNames.isUsualId(index.name()))
        .isPresent()) {
      throw file.invalid(
          "the ids are in the pandas index, not in " + only + "; save the frame with index=True");
    }
  }
}

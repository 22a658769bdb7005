package io.octex.files;

import io.octex.files.io.DataFile;
import io.octex.files.io.OpenFile;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a file, with what a task needs to number and check its rows.
 *
 * @param firstRow counts the rows before the piece in its file
 * @param firstPosition counts the rows before the piece in the input
 */
record PieceSplit(
    DataFile source,
    String formatName,
    Piece piece,
    long firstRow,
    long firstPosition,
    int dimension,
    IdType idType,
    List<Column> columns,
    Set<String> cast)
    implements Split {
  @Override
  public String file() {
    return source.location().toString();
  }

  @Override
  public Reader open(Configuration hadoop) {
    OpenFile file = new OpenFile(source, formatName, hadoop);
    return new Reader() {
      private final Row row = new Row();
      private Piece.@Nullable Cursor cursor;
      private long done;

      @Override
      public Optional<RowBlock> next() throws IOException {
        return done == piece.rows() ? Optional.empty() : Optional.of(file.decode(this::readBlock));
      }

      private RowBlock readBlock(OpenFile opened) throws IOException {
        if (cursor == null) {
          cursor = piece.source().open(opened);
        }
        int count = ReadSizes.blockRows(dimension, piece.rows() - done);
        RowBlockBuilder block =
            new RowBlockBuilder(file(), dimension, idType, columns, cast, count);
        for (; !block.isFull(); done++) {
          row.clear();
          cursor.next(row);
          block.add(row, firstPosition + done, this::place);
        }
        return block.build();
      }

      private String place() {
        return row.line() > 0 ? "line " + row.line() : "row " + (firstRow + done);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}

package io.octex.files;

import io.octex.files.io.DataFile;
import io.octex.files.io.OpenFile;
import io.octex.files.row.BadRow;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
    IdType idType)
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
        float[] values = new float[count * dimension];
        Ids ids = new Ids(idType);
        List<BadRow> badRows = new ArrayList<>();
        for (int i = 0; i < count; i++, done++) {
          row.clear();
          cursor.next(row);
          String fault = row.fault(dimension);
          if (fault != null) {
            badRows.add(new BadRow(file(), nameOf(row, firstRow + done), fault));
            continue;
          }
          row.copyTo(values, ids.size() * dimension);
          if (row.id().isPresent()) {
            row.id().addTo(ids);
          } else {
            ids.add(firstPosition + done);
          }
        }
        return new RowBlock(
            ids,
            badRows.isEmpty() ? values : Arrays.copyOf(values, ids.size() * dimension),
            badRows);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  private String nameOf(Row row, long index) {
    if (row.id().isPresent()) {
      return "id " + row.id().text(idType);
    }
    return row.line() > 0 ? "line " + row.line() : "row " + index;
  }
}

package io.octex.files.formats.parquet;

import io.octex.files.io.OpenFile;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;

/** A cursor over some fields of a run of row groups. */
final class ParquetRows implements Piece.Cursor {
  private final Iterator<ParquetRowGroup> groups;
  private final CompressionCodecFactory codecs;
  private final List<ParquetValues> leaves = new ArrayList<>();
  private final List<Piece.Cursor> cursors = new ArrayList<>();
  private long rowsLeftInGroup;

  ParquetRows(OpenFile file, List<ParquetField> fields, List<ParquetRowGroup> groups)
      throws IOException {
    this.groups = groups.iterator();
    this.codecs = new CodecFactory(file.hadoop(), 0);
    file.<AutoCloseable>own(codecs::release);
    for (ParquetField field : fields) {
      Map<ParquetLeaf, ParquetValues> values = new LinkedHashMap<>();
      for (ParquetLeaf leaf : field.leaves()) {
        values.put(leaf, new ParquetValues(leaf, file.bytes()));
      }
      leaves.addAll(values.values());
      cursors.add(field.cursor(leaf -> Objects.requireNonNull(values.get(leaf))));
    }
  }

  @Override
  public void next(Row row) throws IOException {
    if (rowsLeftInGroup == 0) {
      ParquetRowGroup group = groups.next();
      for (ParquetValues values : leaves) {
        values.enter(group, codecs);
      }
      rowsLeftInGroup = group.rows();
    }
    for (Piece.Cursor cursor : cursors) {
      cursor.next(row);
    }
    rowsLeftInGroup--;
    for (ParquetValues values : leaves) {
      values.checkAgainst(rowsLeftInGroup);
    }
  }
}

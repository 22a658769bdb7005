package io.octex.files.formats.parquet;

import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A column of Spark ML vectors, each of which is dense or sparse. */
record ParquetMlVector(ParquetLeaf type, ParquetLeaf size, ParquetList indices, ParquetList entries)
    implements ParquetField {
  private static final List<String> MEMBERS = List.of("type", "size", "indices", "values");
  private static final int SPARSE = 0;

  static Optional<ParquetMlVector> of(ParquetNode field) {
    List<ParquetNode> members = field.children();
    if (!members.stream().map(member -> member.type().getName()).toList().equals(MEMBERS)
        || !members.get(0).isScalar()
        || !members.get(1).isScalar()) {
      return Optional.empty();
    }
    Optional<ParquetList> indices = ParquetList.of(members.get(2));
    Optional<ParquetList> entries = ParquetList.of(members.get(3));
    if (indices.isEmpty() || entries.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new ParquetMlVector(
            members.get(0).leaf(), members.get(1).leaf(), indices.get(), entries.get()));
  }

  @Override
  public List<ParquetLeaf> leaves() {
    return List.of(type, size, indices.leaf(), entries.leaf());
  }

  @Override
  public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
    ParquetValues types = values.apply(type);
    ParquetValues sizes = values.apply(size);
    Piece.Cursor indexCursor = indices.cursor(values);
    Piece.Cursor entryCursor = entries.cursor(values);
    Row rowIndices = new Row();
    return row -> {
      int rowType = nextInteger(types);
      int rowSize = nextInteger(sizes);
      rowIndices.clear();
      indexCursor.next(rowIndices);
      entryCursor.next(row);
      if (rowType == SPARSE) {
        row.expandSparse(rowSize, rowIndices);
      }
    };
  }

  /** Null gives -1. */
  private static int nextInteger(ParquetValues values) throws IOException {
    int value = values.isPresent() ? values.reader().readInteger() : -1;
    values.consume();
    return value;
  }
}

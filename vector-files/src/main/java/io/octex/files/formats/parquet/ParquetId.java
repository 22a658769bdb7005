package io.octex.files.formats.parquet;

import io.octex.files.row.IdKind;
import io.octex.files.row.RowId;
import io.octex.files.spi.Piece;
import io.octex.files.value.RawValues;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;

/** A Parquet column with one number, string or UUID a row. */
record ParquetId(ParquetLeaf leaf, IdKind kind, Decoder decoder) implements ParquetField {
  interface Decoder extends Serializable {
    void read(ValuesReader reader, RowId id);
  }

  static Optional<ParquetId> of(ParquetNode field) {
    if (!field.isScalar()) {
      return Optional.empty();
    }
    ParquetLeaf leaf = field.leaf();
    LogicalTypeAnnotation annotation = field.type().getLogicalTypeAnnotation();
    if (annotation instanceof StringLogicalTypeAnnotation) {
      return Optional.of(
          new ParquetId(
              leaf, IdKind.STRING, (reader, id) -> id.setUtf8(reader.readBytes().toByteBuffer())));
    }
    if (annotation instanceof UUIDLogicalTypeAnnotation) {
      return Optional.of(
          new ParquetId(
              leaf,
              IdKind.STRING,
              (reader, id) -> id.set(RawValues.uuid(reader.readBytes().getBytes()))));
    }
    return field.number().map(number -> new ParquetId(leaf, number.idKind(), number::readId));
  }

  @Override
  public List<ParquetLeaf> leaves() {
    return List.of(leaf);
  }

  @Override
  public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
    ParquetValues ids = values.apply(leaf);
    return row -> {
      if (ids.isPresent()) {
        decoder.read(ids.reader(), row.id());
      } else {
        row.id().rejectNull();
      }
      ids.consume();
    };
  }
}

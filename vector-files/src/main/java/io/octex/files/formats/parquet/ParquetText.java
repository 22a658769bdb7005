package io.octex.files.formats.parquet;

import io.octex.files.column.ColumnSample;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;

/**
 * A Parquet column of strings that spell vectors, or that are sampled to find out whether they do.
 */
record ParquetText(ParquetLeaf leaf, Decoder decoder) implements ParquetField {
  interface Decoder extends Serializable {
    /** A null is given as empty text. */
    void read(String text, Row row) throws IOException;
  }

  static Optional<ParquetText> of(ParquetNode node) {
    LogicalTypeAnnotation annotation = node.type().getLogicalTypeAnnotation();
    boolean text =
        annotation instanceof StringLogicalTypeAnnotation
            || annotation instanceof JsonLogicalTypeAnnotation;
    return node.isScalar() && text
        ? Optional.of(new ParquetText(node.leaf(), (value, row) -> row.addText(value)))
        : Optional.empty();
  }

  /**
   * The same column, whose values go to a sample. It is not serializable, so it is for the driver
   * only.
   */
  ParquetText sampler(ColumnSample sample) {
    return new ParquetText(leaf, (text, row) -> sample.addText(text));
  }

  @Override
  public List<ParquetLeaf> leaves() {
    return List.of(leaf);
  }

  @Override
  public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
    ParquetValues texts = values.apply(leaf);
    return row -> {
      decoder.read(texts.isPresent() ? texts.reader().readBytes().toStringUsingUTF8() : "", row);
      texts.consume();
    };
  }
}

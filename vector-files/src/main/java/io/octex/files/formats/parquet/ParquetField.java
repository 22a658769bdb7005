package io.octex.files.formats.parquet;

import io.octex.files.spi.Piece;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** A column of a Parquet file as users see it, which may be stored as several leaves. */
interface ParquetField extends Serializable {
  List<ParquetLeaf> leaves();

  /** A cursor that fills in this field's part of a row, given the values of each leaf. */
  Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values);
}

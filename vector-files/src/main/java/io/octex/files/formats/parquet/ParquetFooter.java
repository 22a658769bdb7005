package io.octex.files.formats.parquet;

import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Reads a Parquet file's footer. The library's own reader fails on a whole file in which any column
 * has a logical type newer than itself, such as a variant or a geometry.
 */
final class ParquetFooter {
  private static final int TAIL_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

  private ParquetFooter() {}

  /** A file ends with its footer, the footer's length and the magic. */
  static ParquetMetadata read(OpenFile file) throws IOException {
    FileBytes bytes = file.bytes();
    long tailOffset = bytes.size() - TAIL_BYTES;
    ByteBuffer tail = bytes.at(tailOffset, TAIL_BYTES);
    int length = tail.getInt();
    if (tail.equals(ByteBuffer.wrap(ParquetFileWriter.EFMAGIC))) {
      throw file.invalid("the file is encrypted; save its vectors and ids without encryption");
    }
    if (!tail.equals(ByteBuffer.wrap(ParquetFileWriter.MAGIC))) {
      throw new EOFException("it has no footer");
    }
    FileMetaData footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(bytes.at(tailOffset - length, length).array()));
    countNulls(footer);
    for (SchemaElement column : footer.getSchema()) {
      if (column.isSetLogicalType() && !column.getLogicalType().isSet()) {
        column.unsetLogicalType();
      }
    }
    return new ParquetMetadataConverter().fromParquetMetadata(footer);
  }

  /**
   * A column of the null type has no statistics, and some versions of the library take it for a
   * plain int32.
   */
  private static void countNulls(FileMetaData footer) {
    List<SchemaElement> leaves =
        footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
    for (int i = 0; i < leaves.size(); i++) {
      if (leaves.get(i).isSetLogicalType() && leaves.get(i).getLogicalType().isSetUNKNOWN()) {
        leaves.get(i).unsetLogicalType();
        for (RowGroup group : footer.getRow_groups()) {
          ColumnMetaData chunk = group.getColumns().get(i).getMeta_data();
          chunk.setStatistics(new Statistics().setNull_count(chunk.getNum_values()));
        }
      }
    }
  }
}

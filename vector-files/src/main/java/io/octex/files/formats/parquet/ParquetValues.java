package io.octex.files.formats.parquet;

import io.octex.files.io.FileBytes;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** The values of one leaf, a row group at a time. Its own stream is read front to back. */
final class ParquetValues {
  private final ParquetLeaf leaf;
  private final FileBytes bytes;
  private @Nullable ColumnReader reader;
  private long left;

  ParquetValues(ParquetLeaf leaf, FileBytes bytes) {
    this.leaf = leaf;
    this.bytes = bytes;
  }

  void enter(ParquetRowGroup group, CompressionCodecFactory codecs) throws IOException {
    ParquetRowGroup.Chunk chunk = Objects.requireNonNull(group.chunks().get(leaf));
    reader = leaf.reader(new ParquetPages(bytes, chunk, codecs));
    left = chunk.values();
  }

  /** The reader, positioned at the current value. Advance it only through {@link #consume}. */
  ColumnReader reader() {
    return Objects.requireNonNull(reader);
  }

  /** Whether the current value is not null. */
  boolean isPresent() {
    return reader().getCurrentDefinitionLevel() == leaf.presentLevel();
  }

  void consume() {
    reader().consume();
    left--;
  }

  /** Between rows, the values and the rows of a group must run out together. */
  void checkAgainst(long rowsLeft) {
    if ((rowsLeft == 0) != (left == 0)) {
      throw new ParquetDecodingException("a row group does not hold the rows that it promises");
    }
  }
}

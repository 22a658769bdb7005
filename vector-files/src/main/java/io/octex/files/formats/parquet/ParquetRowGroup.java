package io.octex.files.formats.parquet;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;

/** Where a row group keeps the leaves that are read, so that a task need not read the footer. */
record ParquetRowGroup(long rows, Map<ParquetLeaf, Chunk> chunks) implements Serializable {
  /** The pages of one column. {@code values} counts nulls and empty lists too. */
  record Chunk(
      long offset,
      long storedBytes,
      long uncompressedBytes,
      long values,
      CompressionCodecName codec)
      implements Serializable {}

  static ParquetRowGroup of(BlockMetaData block, List<ParquetLeaf> leaves) {
    Map<ParquetLeaf, Chunk> chunks = new HashMap<>();
    for (ParquetLeaf leaf : leaves) {
      Chunk chunk = chunk(block, leaf);
      if (block.getRowCount() < 0 || block.getRowCount() > chunk.values()) {
        throw new ParquetDecodingException("a row group promises more rows than it has values");
      }
      chunks.put(leaf, chunk);
    }
    return new ParquetRowGroup(block.getRowCount(), chunks);
  }

  long storedBytes() {
    return chunks.values().stream().mapToLong(Chunk::storedBytes).sum();
  }

  private static Chunk chunk(BlockMetaData block, ParquetLeaf leaf) {
    for (ColumnChunkMetaData column : block.getColumns()) {
      if (List.of(column.getPath().toArray()).equals(leaf.path())) {
        return new Chunk(
            column.getStartingPos(),
            column.getTotalSize(),
            column.getTotalUncompressedSize(),
            column.getValueCount(),
            column.getCodec());
      }
    }
    throw new ParquetDecodingException("a row group lacks column " + leaf.path().get(0));
  }
}

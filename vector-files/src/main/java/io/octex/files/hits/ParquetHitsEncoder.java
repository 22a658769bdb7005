package io.octex.files.hits;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/** Writes hits as Parquet, with a page in each column for each block. */
final class ParquetHitsEncoder implements HitsWriter.HitsEncoder {
  private static final long ROW_GROUP_BYTES = 32L << 20;

  private static final int BUFFER_BYTES = 1 << 20;

  private final ParquetHitColumns columns;
  private final MessageType schema;
  private final List<ParquetPage> pages;
  private final CompressionCodecFactory codecs;
  private final ParquetFileWriter file;
  private ColumnChunkPageWriteStore rowGroup;
  private long rows;

  ParquetHitsEncoder(FSDataOutputStream stream, HitsLayout layout, Configuration hadoop)
      throws IOException {
    columns = new ParquetHitColumns(layout);
    schema = columns.schema();
    pages = schema.getColumns().stream().map(ParquetPage::new).toList();
    codecs = new CodecFactory(hadoop, BUFFER_BYTES);
    file =
        new ParquetFileWriter(
            new OpenStream(stream),
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            0,
            null,
            ParquetProperties.builder().build());
    file.start();
    rowGroup = newRowGroup();
  }

  @Override
  public void write(HitsBlock block) throws IOException {
    int count = columns.layout().pairs() ? block.hits().total() : block.hits().queries();
    if (count == 0) {
      return;
    }
    columns.addTo(pages.iterator(), block);
    long bytes = 0;
    Iterator<ParquetPage> page = pages.iterator();
    for (ColumnDescriptor column : schema.getColumns()) {
      PageWriter writer = rowGroup.getPageWriter(column);
      page.next().writeTo(writer, count);
      bytes += writer.getMemSize();
    }
    rows += count;
    if (bytes >= ROW_GROUP_BYTES) {
      endRowGroup();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (rows > 0) {
        endRowGroup();
      }
      file.end(Map.of());
    } finally {
      codecs.release();
    }
  }

  private void endRowGroup() throws IOException {
    long count = rows;
    rows = 0; // After a failure, closing must not write the row group again.
    file.startBlock(count);
    rowGroup.flushToFileWriter(file);
    file.endBlock();
    rowGroup.close();
    rowGroup = newRowGroup();
  }

  private ColumnChunkPageWriteStore newRowGroup() {
    return new ColumnChunkPageWriteStore(
        codecs.getCompressor(CompressionCodecName.SNAPPY),
        schema,
        HeapByteBufferAllocator.getInstance(),
        ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
  }

  private record OpenStream(FSDataOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return HadoopStreams.wrap(stream);
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}

package io.octex.files.hits;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes hits as Parquet. */
final class ParquetHitsEncoder implements HitsEncoder {
  private static final long ROW_GROUP_BYTES = 32L << 20;

  private final boolean pairs;
  private final ParquetWriter<ParquetHitRows.Row> writer;

  ParquetHitsEncoder(FSDataOutputStream stream, HitsLayout layout, Configuration hadoop)
      throws IOException {
    pairs = layout.pairs();
    Builder builder =
        new Builder(new OpenStream(stream), layout)
            .withConf(hadoop)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            // A hundred rows, which is the default, can hold a gigabyte of selected text.
            .withMinRowCountForPageSizeCheck(1);
    // These seldom repeat, so a dictionary would be built for each row group and then dropped.
    for (String column :
        List.of("query", "id", "distance", "ids.list.element", "distances.list.element")) {
      builder.withDictionaryEncoding(column, false);
    }
    writer = builder.build();
  }

  @Override
  public void write(HitsBlock block) throws IOException {
    for (int query = 0; query < block.hits().queries(); query++) {
      int rows = pairs ? block.hits().count(query) : 1;
      for (int rank = 0; rank < rows; rank++) {
        writer.write(new ParquetHitRows.Row(block, query, rank));
      }
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<ParquetHitRows.Row, Builder> {
    private final HitsLayout layout;

    Builder(OutputFile file, HitsLayout layout) {
      super(file);
      this.layout = layout;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    protected WriteSupport<ParquetHitRows.Row> getWriteSupport(Configuration hadoop) {
      return new ParquetHitRows(layout);
    }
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

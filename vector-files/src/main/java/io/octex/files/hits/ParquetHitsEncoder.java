package io.octex.files.hits;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet row for each query: query, ids (a list) and distances (a list). */
final class ParquetHitsEncoder implements HitsEncoder {
  private static final long ROW_GROUP_BYTES = 32L << 20;

  private final ParquetWriter<Answer> writer;

  ParquetHitsEncoder(
      FSDataOutputStream stream, IdType queryIdType, IdType hitIdType, Configuration hadoop)
      throws IOException {
    MessageType schema =
        new MessageType(
            "hits",
            idField("query", queryIdType),
            Types.requiredList().element(idField("element", hitIdType)).named("ids"),
            Types.requiredList().requiredElement(PrimitiveTypeName.DOUBLE).named("distances"));
    writer =
        new Builder(new OpenStream(stream), schema)
            .withConf(hadoop)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .build();
  }

  @Override
  public void write(Ids queryIds, Hits hits) throws IOException {
    for (int query = 0; query < hits.queries(); query++) {
      writer.write(new Answer(queryIds, hits, query));
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static Type idField(String name, IdType type) {
    return switch (type) {
      case INT64 -> Types.required(PrimitiveTypeName.INT64).named(name);
      case UINT64 ->
          Types.required(PrimitiveTypeName.INT64)
              .as(LogicalTypeAnnotation.intType(64, false))
              .named(name);
      case STRING ->
          Types.required(PrimitiveTypeName.BINARY)
              .as(LogicalTypeAnnotation.stringType())
              .named(name);
    };
  }

  /** The hits of one query. */
  private record Answer(Ids queryIds, Hits hits, int query) {
    void writeTo(RecordConsumer row) {
      row.startMessage();
      row.startField("query", 0);
      if (queryIds.type() == IdType.STRING) {
        row.addBinary(Binary.fromString(queryIds.text(query)));
      } else {
        row.addLong(queryIds.number(query));
      }
      row.endField("query", 0);
      writeList(row, "ids", 1, rank -> writeHitId(row, rank));
      writeList(row, "distances", 2, rank -> row.addDouble(hits.distance(query, rank)));
      row.endMessage();
    }

    private void writeHitId(RecordConsumer row, int rank) {
      if (hits.idType() == IdType.STRING) {
        row.addBinary(Binary.fromString(hits.idText(query, rank)));
      } else {
        row.addLong(hits.id(query, rank));
      }
    }

    private void writeList(RecordConsumer row, String name, int index, IntConsumer element) {
      row.startField(name, index);
      row.startGroup();
      // Parquet forbids a field without values: an empty list leaves the field out.
      if (hits.count(query) > 0) {
        row.startField("list", 0);
        for (int rank = 0; rank < hits.count(query); rank++) {
          row.startGroup();
          row.startField("element", 0);
          element.accept(rank);
          row.endField("element", 0);
          row.endGroup();
        }
        row.endField("list", 0);
      }
      row.endGroup();
      row.endField(name, index);
    }
  }

  private static final class AnswerSupport extends WriteSupport<Answer> {
    private final MessageType schema;
    private @Nullable RecordConsumer consumer;

    AnswerSupport(MessageType schema) {
      this.schema = schema;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    public WriteContext init(Configuration hadoop) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      this.consumer = consumer;
    }

    @Override
    public void write(Answer answer) {
      answer.writeTo(Objects.requireNonNull(consumer));
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Answer, Builder> {
    private final MessageType schema;

    Builder(OutputFile file, MessageType schema) {
      super(file);
      this.schema = schema;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    protected WriteSupport<Answer> getWriteSupport(Configuration hadoop) {
      return new AnswerSupport(schema);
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

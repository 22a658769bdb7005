package io.octex.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.format.tables.ArrowValues;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Answer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * An answer as one Arrow record batch, with the shape of the JSON: a row for each query, with the
 * lists {@code ids} and {@code distances}, and a struct {@code columns} of a list for each column.
 */
public final class ArrowAnswer implements AutoCloseable {
  /** What a router gets besides: up to two columns, and the types in the metadata. */
  static final String SHARD_OF_HIT = "shardOfHit";

  static final String GROUP_OF_HIT = "groupOfHit";
  static final String TYPE_OF = "type of ";

  private final BufferAllocator allocator = new RootAllocator();
  private final AnswerPart part;
  private final Hits hits;
  private final int total;
  private final VectorSchemaRoot batch;

  public ArrowAnswer(AnswerPart part, boolean stringIds) {
    this(part, schema(part.answer(), stringIds));
  }

  private ArrowAnswer(AnswerPart part, Schema schema) {
    this.part = part;
    hits = part.answer().hits();
    total = part.endHit() - part.firstHit();
    batch = VectorSchemaRoot.create(schema, allocator);
    try {
      fill();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Only the selected columns, for a reader that has the ids and distances already. */
  public static ArrowAnswer ofColumns(AnswerPart part) {
    return new ArrowAnswer(
        part, new Schema(List.of(schema(part.answer(), false).findField("columns"))));
  }

  /** An answer with all that a merge needs, for an {@link ArrowAnswerReader}. */
  public static ArrowAnswer forRouter(AnswerPart part) {
    Answer answer = part.answer();
    Schema plain = schema(answer, false);
    List<Field> fields = new ArrayList<>(plain.getFields());
    fields.add(listOf(SHARD_OF_HIT, ColumnType.INT16));
    Map<String, String> metadata = new HashMap<>(plain.getCustomMetadata());
    describeShards(answer, metadata);
    Values groups = answer.groups();
    if (groups != null) {
      fields.add(listOf(GROUP_OF_HIT, groups.type()));
      metadata.put(GROUP_OF_HIT, groups.type().toString());
    }
    answer
        .columns()
        .forEach((name, values) -> metadata.put(TYPE_OF + name, values.type().toString()));
    return new ArrowAnswer(part, new Schema(fields, metadata));
  }

  /** Writes a whole stream, and leaves the channel open. */
  public void writeTo(WritableByteChannel channel) {
    try {
      ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, channel);
      writer.writeBatch();
      writer.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The bytes of a whole stream. */
  public int size() {
    int[] size = {0};
    writeTo(channel(bytes -> size[0] = Math.addExact(size[0], bytes.remaining())));
    return size[0];
  }

  public void writeTo(ByteBuffer target) {
    writeTo(channel(target::put));
  }

  @Override
  public void close() {
    batch.close();
    allocator.close();
  }

  private static WritableByteChannel channel(Consumer<ByteBuffer> sink) {
    return new WritableByteChannel() {
      @Override
      public int write(ByteBuffer bytes) {
        int length = bytes.remaining();
        sink.accept(bytes);
        bytes.position(bytes.limit());
        return length;
      }

      @Override
      public boolean isOpen() {
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private static Schema schema(Answer answer, boolean stringIds) {
    ColumnType idType = typeOf(stringIds ? IdType.STRING : answer.hits().idType());
    List<Field> fields =
        new ArrayList<>(List.of(listOf("ids", idType), listOf("distances", ColumnType.DOUBLE)));
    List<Field> columns = new ArrayList<>();
    answer.columns().forEach((name, values) -> columns.add(listOf(name, values.type())));
    if (!columns.isEmpty()) {
      fields.add(new Field("columns", FieldType.notNullable(ArrowType.Struct.INSTANCE), columns));
    }
    Map<String, String> metadata =
        new HashMap<>(Map.of("build", answer.build(), "label", answer.label()));
    if (!answer.isComplete()) {
      describeShards(answer, metadata);
    }
    return new Schema(fields, metadata);
  }

  static ColumnType typeOf(IdType ids) {
    return ids == IdType.STRING
        ? ColumnType.STRING
        : ColumnType.integer(Long.SIZE, ids == IdType.INT64);
  }

  private static void describeShards(Answer answer, Map<String, String> metadata) {
    metadata.put("shards", answer.shards().toString());
    metadata.put("place", answer.place());
  }

  private static Field listOf(String name, ColumnType type) {
    return new Field(
        name,
        FieldType.notNullable(ArrowType.List.INSTANCE),
        List.of(ArrowValues.field(new Column("item", type))));
  }

  private void fill() {
    if (batch.getVector("ids") instanceof ListVector ids) {
      fillIds(elements(ids));
      numbers(elements(batch.getVector("distances")))
          .asDoubleBuffer()
          .put(0, hits.distances(), part.firstHit(), total);
    }
    if (batch.getVector("columns") instanceof StructVector columns) {
      part.answer()
          .columns()
          .forEach(
              (name, values) ->
                  ArrowValues.fill(
                      elements(columns.getChild(name)), values, part.firstHit(), part.endHit()));
      for (int row = 0; row < part.queries(); row++) {
        columns.setIndexDefined(row);
      }
    }
    if (batch.getVector(SHARD_OF_HIT) instanceof ListVector lists) {
      fillShards((SmallIntVector) elements(lists));
    }
    if (batch.getVector(GROUP_OF_HIT) instanceof ListVector lists) {
      Values groups = Objects.requireNonNull(part.answer().groups());
      ArrowValues.fill(elements(lists), groups, part.firstHit(), part.endHit());
    }
    batch.setRowCount(part.queries());
  }

  private void fillShards(SmallIntVector shards) {
    int at = 0;
    for (int query = part.first(); query < part.end(); query++) {
      for (int rank = 0; rank < hits.count(query); rank++) {
        shards.setSafe(at++, part.answer().shardOf(query, rank));
      }
    }
  }

  private void fillIds(FieldVector ids) {
    if (ids instanceof VarCharVector texts) {
      int at = 0;
      for (int query = part.first(); query < part.end(); query++) {
        for (int rank = 0; rank < hits.count(query); rank++) {
          texts.setSafe(at++, hits.idText(query, rank).getBytes(UTF_8));
        }
      }
      return;
    }
    numbers(ids).asLongBuffer().put(0, hits.ids(), part.firstHit(), total);
  }

  /** Gives each query a list as long as its hits, and returns the vector of all lists' values. */
  private FieldVector elements(FieldVector vector) {
    ListVector lists = (ListVector) vector;
    lists.setInitialTotalCapacity(part.queries(), total);
    lists.allocateNew();
    lists.getValidityBuffer().setOne(0L, (part.queries() + 7L) / Byte.SIZE);
    for (int row = 1, end = 0; row <= part.queries(); row++) {
      end += hits.count(part.first() + row - 1);
      lists.getOffsetBuffer().setInt((long) row * Integer.BYTES, end);
    }
    lists.setLastSet(part.queries() - 1);
    return lists.getDataVector();
  }

  /** The memory of a vector with eight bytes and no null for each hit. */
  private ByteBuffer numbers(FieldVector vector) {
    vector.getValidityBuffer().setOne(0L, (total + 7L) / Byte.SIZE);
    return vector
        .getDataBuffer()
        .nioBuffer(0, Math.multiplyExact(total, Long.BYTES))
        .order(ByteOrder.nativeOrder());
  }
}

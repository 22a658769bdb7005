package io.octex.wire;

import static io.octex.lattice.data.InvalidInputException.check;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * Walks through the messages of an Arrow IPC stream, in place. Arrow's own reader allocates
 * whatever a message claims, and leaks it if the message is damaged, so it is not for clients'
 * bytes. Here a false length or offset ends in an {@link IndexOutOfBoundsException}.
 */
final class ArrowStream {
  /** A vector, an id and a value for each column of the index. */
  private static final int MOST_COLUMNS = Limits.MAX_COLUMNS + 2;

  private static final int LONGEST_NAME = 1024;

  private final ByteBuffer bytes;
  private final Schema schema;
  private final List<StreamColumn> columns = new ArrayList<>();

  ArrowStream(ByteBuffer stream) {
    bytes = stream.slice().order(ByteOrder.LITTLE_ENDIAN);
    check(
        bytes.remaining() >= Integer.BYTES
            && bytes.getInt(0) == MessageSerializer.IPC_CONTINUATION_TOKEN,
        "the body is not an Arrow IPC stream; Arrow's file format, or Feather, will not do");
    Message first =
        nextMessage()
            .filter(message -> message.headerType() == MessageHeader.Schema)
            .orElseThrow(() -> new InvalidInputException("the Arrow stream has no schema"));
    schema = (Schema) first.header(new Schema());
    check(schema.endianness() == Endianness.Little, "the Arrow stream must be little-endian");
    InvalidInputException.checkRange(
        "the number of columns", schema.fieldsLength(), 0, MOST_COLUMNS);
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      check(field.nameAsByteBuffer().remaining() <= LONGEST_NAME, "a column's name is too long");
      columns.add(StreamColumn.of(field));
    }
  }

  List<StreamColumn> columns() {
    return columns;
  }

  /** The value of a key in the schema's metadata. */
  Optional<ByteBuffer> metadata(ByteBuffer key) {
    for (int i = 0; i < schema.customMetadataLength(); i++) {
      KeyValue entry = schema.customMetadata(i);
      if (key.equals(entry.keyAsByteBuffer())) {
        return Optional.of(entry.valueAsByteBuffer());
      }
    }
    return Optional.empty();
  }

  Optional<ArrowBatch> nextBatch() {
    return nextMessage()
        .map(
            message -> {
              check(
                  message.headerType() == MessageHeader.RecordBatch,
                  "the Arrow stream must hold only a schema and record batches");
              return new ArrowBatch(
                  (RecordBatch) message.header(new RecordBatch()),
                  take(Math.toIntExact(message.bodyLength())));
            });
  }

  /** The format lets a stream end without its marker. */
  private Optional<Message> nextMessage() {
    if (!bytes.hasRemaining()) {
      return Optional.empty();
    }
    ByteBuffer prefix = take(2 * Integer.BYTES);
    check(
        prefix.getInt() == MessageSerializer.IPC_CONTINUATION_TOKEN, "the Arrow stream is damaged");
    int length = prefix.getInt();
    if (length == 0) {
      check(!bytes.hasRemaining(), "the body has more than one Arrow stream");
      return Optional.empty();
    }
    return Optional.of(Message.getRootAsMessage(take(length)));
  }

  private ByteBuffer take(int length) {
    check(length <= bytes.remaining(), "the Arrow stream ends too soon");
    ByteBuffer taken = bytes.slice(bytes.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.position(bytes.position() + length);
    return taken;
  }

  /**
   * Hands out the arrays and buffers of one record batch, in their order. Together they are no
   * larger than the batch's bytes, so a small request cannot unfold into a large one.
   */
  static final class ArrowBatch {
    private final RecordBatch header;
    private final ByteBuffer body;
    private int nodes;
    private int buffers;
    private long bytesTaken;
    private long elementsTaken;

    ArrowBatch(RecordBatch header, ByteBuffer body) {
      this.header = header;
      this.body = body;
      check(header.compression() == null, "the Arrow stream must be uncompressed");
      check(rows() >= 0, "the Arrow stream is damaged");
    }

    int rows() {
      return Math.toIntExact(header.length());
    }

    FieldNode nextColumn() {
      FieldNode node = nextNode();
      check(node.length() == rows(), "the Arrow stream is damaged");
      return node;
    }

    /** The values of a column of lists. */
    FieldNode nextElements() {
      FieldNode node = nextNode();
      elementsTaken += Math.toIntExact(node.length());
      check(node.length() >= 0 && elementsTaken <= body.limit(), "the Arrow stream is damaged");
      return node;
    }

    ByteBuffer nextBuffer() {
      Buffer buffer = header.buffers(Objects.checkIndex(buffers++, header.buffersLength()));
      ByteBuffer bytes =
          body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()));
      bytesTaken += bytes.limit();
      check(bytesTaken <= body.limit(), "the Arrow stream is damaged");
      return bytes.order(ByteOrder.LITTLE_ENDIAN);
    }

    private FieldNode nextNode() {
      return header.nodes(Objects.checkIndex(nodes++, header.nodesLength()));
    }
  }

  /**
   * A column of a request's Arrow stream, of a type that a search can use.
   *
   * @param element the type of a list's values; null for any other column
   */
  record StreamColumn(String name, ArrowType type, @Nullable ArrowType element) {
    private static final int DECIMAL_BITS = 128;

    static StreamColumn of(Field field) {
      String name = field.name();
      ArrowType type = typeOf(name, field);
      return switch (type.getTypeID()) {
        case List, LargeList, FixedSizeList ->
            new StreamColumn(name, type, scalar(name, typeOf(name, field.children(0))));
        default -> new StreamColumn(name, scalar(name, type), null);
      };
    }

    InvalidInputException mismatch(String wanted) {
      return new InvalidInputException(
          "column '"
              + name
              + "' must hold "
              + wanted
              + ", not "
              + type
              + (element == null ? "" : " of " + element));
    }

    private static ArrowType typeOf(String name, Field field) {
      InvalidInputException.check(
          field.dictionary() == null,
          "column '" + name + "' has a dictionary; send its plain values");
      return ArrowType.getTypeForField(field);
    }

    private static ArrowType scalar(String name, ArrowType type) {
      boolean known =
          switch (type.getTypeID()) {
            case Null, Bool, Int, FloatingPoint, Utf8, LargeUtf8, Timestamp -> true;
            case Decimal ->
                ((ArrowType.Decimal) type).getBitWidth() == DECIMAL_BITS
                    && Math.abs((long) ((ArrowType.Decimal) type).getScale())
                        <= ColumnType.MAX_PRECISION;
            case Date -> ((ArrowType.Date) type).getUnit() == DateUnit.DAY;
            default -> false;
          };
      InvalidInputException.check(
          known,
          "column '"
              + name
              + "' has type "
              + type
              + "; the types are bool, integers, floats, decimal128, string, large_string, date32, timestamp and lists of those");
      return type;
    }
  }
}

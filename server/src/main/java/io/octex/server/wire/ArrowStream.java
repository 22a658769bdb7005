package io.octex.server.wire;

import static io.octex.lattice.data.InvalidInputException.check;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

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
  private final List<ArrowColumn> columns = new ArrayList<>();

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
      columns.add(ArrowColumn.of(field));
    }
  }

  List<ArrowColumn> columns() {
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
}

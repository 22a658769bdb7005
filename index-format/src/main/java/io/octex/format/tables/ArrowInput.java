package io.octex.format.tables;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * One record batch of a file that {@link ArrowOutput} wrote. A column is found by its name, and its
 * arrays and buffers are then read in the order in which they were written. The buffers are valid
 * only until the batch's handler returns.
 */
final class ArrowInput {
  private static final int MAGIC_BYTES = 8;

  /**
   * Far above any real batch. It keeps a damaged length field from exhausting the host's memory.
   */
  private static final long MAX_BATCH_BYTES = 1L << 31;

  private final ArrowRecordBatch batch;
  private final Map<String, Integer> firstBuffers;
  private final Schema schema;
  private final BufferAllocator allocator;
  private Iterator<ArrowBuf> buffers = Collections.emptyIterator();

  private ArrowInput(
      ArrowRecordBatch batch,
      Map<String, Integer> firstBuffers,
      Schema schema,
      BufferAllocator allocator) {
    this.schema = schema;
    this.allocator = allocator;
    this.batch = batch;
    this.firstBuffers = firstBuffers;
  }

  /** Reads front to back, as a stream, so that the checksum comes from the same pass. */
  static void forEachBatch(InputStream in, Consumer<ArrowInput> handler) throws IOException {
    in.readNBytes(MAGIC_BYTES);
    ReadChannel channel = new ReadChannel(new StreamChannel(in));
    Map<String, Integer> firstBuffers = new HashMap<>();
    int next = 0;
    Schema schema = MessageSerializer.deserializeSchema(channel);
    for (Field field : schema.getFields()) {
      firstBuffers.put(field.getName(), next);
      next += buffers(field);
    }
    try (BufferAllocator allocator = new RootAllocator(MAX_BATCH_BYTES)) {
      while (MessageSerializer.deserializeMessageBatch(channel, allocator)
          instanceof ArrowRecordBatch batch) {
        try (batch) {
          handler.accept(new ArrowInput(batch, firstBuffers, schema, allocator));
        }
      }
    }
  }

  /** The build id in the schema at the start of a file; empty if OctEx did not write the file. */
  static String buildOf(byte[] start) {
    int prefix = MAGIC_BYTES + 2 * Integer.BYTES;
    try {
      Message schema =
          Message.getRootAsMessage(ByteBuffer.wrap(start, prefix, start.length - prefix));
      return MessageSerializer.deserializeSchema(schema)
          .getCustomMetadata()
          .getOrDefault(ArrowOutput.BUILD_KEY, "");
    } catch (RuntimeException e) {
      return "";
    }
  }

  int rows() {
    return batch.getLength();
  }

  /** A copy of a column that {@link ArrowValues} wrote. */
  Values values(Column column) {
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
      new VectorLoader(root).load(batch);
      Values values = new Values(column.type());
      ArrowValues.read(
          Objects.requireNonNull(
              root.getVector(column.name()), () -> "there is no column " + column.name()),
          values);
      return values;
    }
  }

  /** Moves to a column's outermost array. */
  ArrowInput column(String name) {
    int first = Objects.requireNonNull(firstBuffers.get(name), () -> "there is no column " + name);
    buffers = batch.getBuffers().listIterator(first);
    return array();
  }

  /** Moves to the array of a list's items. */
  ArrowInput array() {
    buffers.next();
    return this;
  }

  ByteBuffer buffer() {
    ArrowBuf buffer = buffers.next();
    return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.LITTLE_ENDIAN);
  }

  int[] offsets() {
    LongBuffer offsets = buffer().asLongBuffer();
    int[] starts = new int[offsets.remaining()];
    Arrays.setAll(starts, i -> Math.toIntExact(offsets.get(i)));
    return starts;
  }

  private static int buffers(Field field) {
    return TypeLayout.getTypeBufferCount(field.getType())
        + field.getChildren().stream().mapToInt(ArrowInput::buffers).sum();
  }

  /**
   * Replaces {@code Channels.newChannel}, which reads only 8 KiB at a time and makes a system call
   * before each read to ask how much is available.
   */
  private static final class StreamChannel implements ReadableByteChannel {
    private final InputStream in;
    private byte[] piece = {};

    StreamChannel(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
      int wanted = Math.min(1 << 18, target.remaining());
      piece = piece.length < wanted ? new byte[wanted] : piece;
      int length = in.read(piece, 0, wanted);
      target.put(piece, 0, Math.max(0, length));
      return length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}

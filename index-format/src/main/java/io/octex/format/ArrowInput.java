package io.octex.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * One record batch of a file that {@link ArrowOutput} wrote, to be taken apart in the order in
 * which it was put together. Its buffers are valid only while it is being handled.
 */
final class ArrowInput {
  private static final int MAGIC_BYTES = 8;

  /** No batch is near this size, so a damaged length cannot exhaust the host. */
  private static final long MAX_BATCH_BYTES = 1L << 31;

  private final int rows;
  private final Iterator<ArrowBuf> buffers;

  private ArrowInput(ArrowRecordBatch batch) {
    rows = batch.getLength();
    buffers = batch.getBuffers().iterator();
  }

  /** Reads front to back, as a stream, so that the checksum comes from the same pass. */
  static void forEachBatch(InputStream in, Consumer<ArrowInput> handler) throws IOException {
    in.readNBytes(MAGIC_BYTES);
    ReadChannel channel = new ReadChannel(new StreamChannel(in));
    MessageSerializer.deserializeSchema(channel);
    try (BufferAllocator allocator = new RootAllocator(MAX_BATCH_BYTES)) {
      while (MessageSerializer.deserializeMessageBatch(channel, allocator)
          instanceof ArrowRecordBatch batch) {
        try (batch) {
          handler.accept(new ArrowInput(batch));
        }
      }
    }
  }

  int rows() {
    return rows;
  }

  /** Moves to the next array. */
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

  /** The JDK's adapter reads 8 KiB at a time, and asks the system each time how much is left. */
  private static final class StreamChannel implements ReadableByteChannel {
    private final InputStream in;
    private final byte[] piece = new byte[1 << 18];

    StreamChannel(InputStream in) {
      this.in = in;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
      int length = in.read(piece, 0, Math.min(piece.length, target.remaining()));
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

package io.octex.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects an answer in chunks, and draws on the memory budget before it takes each. So an answer
 * that is too large is refused while it is written, and none is copied in order to grow.
 */
public final class ResponseBody extends OutputStream implements WritableByteChannel {
  /** An answer is on the heap, and once more outside it while it is sent. */
  private static final long LARGEST = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 2);

  private static final int SMALLEST_CHUNK = 1 << 10;

  /** Well below the size at which the collector gives an array a region of its own. */
  private static final int LARGEST_CHUNK = 256 << 10;

  private final MemoryBudget.Share memory;
  private final long reserved;
  private final List<ByteBuffer> chunks = new ArrayList<>();
  private ByteBuffer last = ByteBuffer.allocate(0);
  private long capacity;

  /** The share already holds the reserved bytes for this answer. */
  public ResponseBody(MemoryBudget.Share memory, long reserved) {
    this.memory = memory;
    this.reserved = reserved;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  @Override
  public int write(ByteBuffer bytes) {
    int length = bytes.remaining();
    while (bytes.hasRemaining()) {
      if (!last.hasRemaining()) {
        grow(bytes.remaining());
      }
      int step = Math.min(last.remaining(), bytes.remaining());
      last.put(bytes.slice(bytes.position(), step));
      bytes.position(bytes.position() + step);
    }
    return length;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  public ByteBuf contents() {
    return Unpooled.wrappedBuffer(chunks.stream().map(ByteBuffer::flip).toArray(ByteBuffer[]::new));
  }

  private void grow(int wanted) {
    if (capacity + wanted > LARGEST) {
      throw HttpException.tooLarge(
          "the answer would be above " + LARGEST + " bytes; ask for fewer hits at a time");
    }
    int size = (int) Math.min(LARGEST_CHUNK, Math.max(SMALLEST_CHUNK, Math.max(wanted, capacity)));
    memory.addBytes(Math.max(reserved, capacity + size) - Math.max(reserved, capacity));
    capacity += size;
    last = ByteBuffer.allocate(size);
    chunks.add(last);
  }
}

package io.octex.server.http;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Collects a request's body. It grows with the bytes that have come, since a client may announce a
 * length and then stall.
 */
final class RequestBody {
  private long announced;
  private byte[] bytes = new byte[0];
  private int size;

  /** Keeps it from growing beyond the length that the headers give. */
  void expect(long length) {
    announced = length;
  }

  int size() {
    return size;
  }

  void add(ByteBuf chunk) {
    int end = size + chunk.readableBytes();
    if (end > bytes.length) {
      long doubled = Math.max(end, 2L * size);
      bytes =
          Arrays.copyOf(bytes, (int) (end <= announced ? Math.min(doubled, announced) : doubled));
    }
    chunk.getBytes(chunk.readerIndex(), bytes, size, end - size);
    size = end;
  }

  ByteBuffer contents() {
    return ByteBuffer.wrap(bytes, 0, size);
  }
}

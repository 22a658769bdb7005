package io.octex.builder.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The bytes of what a sender tells a task: a row or a digest. A row is sent as its fingerprint, a
 * payload and its id. For a part's task the payload is its stored vector and, if the index has
 * columns, the length of their bytes and those bytes. It is the number of its file for a task that
 * checks ids. A digest is sent as its eight bytes alone, which no row is short enough to be
 * mistaken for.
 */
final class Message {
  static final int PAYLOAD = Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Message() {}

  static byte[] ofDigest(long digest) {
    byte[] message = new byte[Long.BYTES];
    LONGS.set(message, 0, digest);
    return message;
  }

  /** A row whose payload the caller fills in, at {@link #PAYLOAD}. */
  static byte[] ofRow(long fingerprint, int payloadBytes, Ids ids, int row) {
    int idStart = PAYLOAD + payloadBytes;
    byte[] message;
    if (ids.type() == IdType.STRING) {
      byte[] id = ids.text(row).getBytes(UTF_8); // The readers admit only valid Unicode.
      message = new byte[idStart + id.length];
      System.arraycopy(id, 0, message, idStart, id.length);
    } else {
      message = new byte[idStart + Long.BYTES];
      LONGS.set(message, idStart, ids.number(row));
    }
    LONGS.set(message, 0, fingerprint);
    return message;
  }

  /** A row with columns, whose vector the caller fills in. */
  static byte[] ofRow(long fingerprint, int vectorBytes, ByteBuffer columns, Ids ids, int row) {
    byte[] message = ofRow(fingerprint, payloadBytes(vectorBytes, columns.remaining()), ids, row);
    INTS.set(message, PAYLOAD + vectorBytes, columns.remaining());
    columns.get(message, PAYLOAD + vectorBytes + Integer.BYTES, columns.remaining());
    return message;
  }

  static int payloadBytes(int vectorBytes, int columnBytes) {
    return vectorBytes + Integer.BYTES + columnBytes;
  }

  static byte[] columns(byte[] message, int vectorBytes) {
    int start = PAYLOAD + vectorBytes + Integer.BYTES;
    return Arrays.copyOfRange(
        message, start, start + (int) INTS.get(message, PAYLOAD + vectorBytes));
  }

  static byte[] ofId(long fingerprint, int file, Ids ids, int row) {
    byte[] message = ofRow(fingerprint, Integer.BYTES, ids, row);
    INTS.set(message, PAYLOAD, file);
    return message;
  }

  static boolean isDigest(byte[] message) {
    return message.length == Long.BYTES;
  }

  static long digest(byte[] message) {
    return (long) LONGS.get(message, 0);
  }

  static long fingerprint(byte[] message) {
    return (long) LONGS.get(message, 0);
  }

  static int file(byte[] message) {
    return (int) INTS.get(message, PAYLOAD);
  }

  /** A row's id, as a column of one. */
  static Ids id(byte[] message, int payloadBytes, IdType type) {
    int start = PAYLOAD + payloadBytes;
    return type == IdType.STRING
        ? Ids.of(new String[] {new String(message, start, message.length - start, UTF_8)})
        : Ids.of(type, new long[] {(long) LONGS.get(message, start)});
  }
}

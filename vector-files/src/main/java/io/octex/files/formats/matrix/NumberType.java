package io.octex.files.formats.matrix;

import io.octex.files.row.Row;
import io.octex.files.row.WholeNumbers;
import io.octex.lattice.data.Float16;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.Stream;

/** How the values of a matrix are stored. */
public enum NumberType {
  FLOAT16('f', 2),
  FLOAT32('f', 4),
  FLOAT64('f', 8),
  INT8('i', 1),
  INT16('i', 2),
  INT32('i', 4),
  INT64('i', 8),
  UINT8('u', 1),
  UINT16('u', 2),
  UINT32('u', 4),
  UINT64('u', 8);

  private static final int HALF_EXPONENT = 0x7c00;

  private final char kind;
  private final int bytes;

  NumberType(char kind, int bytes) {
    this.kind = kind;
    this.bytes = bytes;
  }

  /** {@code kind} is NumPy's letter: f, i or u. */
  public static Optional<NumberType> of(char kind, int bytes) {
    return Stream.of(values()).filter(type -> type.kind == kind && type.bytes == bytes).findFirst();
  }

  public int bytes() {
    return bytes;
  }

  public boolean isInteger() {
    return kind != 'f';
  }

  /** Takes the buffer's next {@code count} values as the row's vector. */
  void readVector(ByteBuffer source, int count, Row row) {
    switch (this) {
      case FLOAT32 -> {
        source.asFloatBuffer().get(row.setExact(count), 0, count);
        source.position(source.position() + count * bytes);
      }
      case FLOAT16 -> readHalves(source, row.setExact(count), count);
      case UINT8 -> readBytes(source, row.setExact(count), count);
      default -> {
        for (int i = 0; i < count; i++) {
          row.add(readDouble(source));
        }
      }
    }
  }

  private static void readHalves(ByteBuffer source, float[] values, int count) {
    int start = source.position();
    for (int i = 0; i < count; i++) {
      short half = source.getShort(start + Short.BYTES * i);
      // The core's conversion has no branches, but is only for finite values.
      values[i] =
          (half & HALF_EXPONENT) == HALF_EXPONENT
              ? org.apache.arrow.memory.util.Float16.toFloat(half)
              : Float16.toFloat(half);
    }
    source.position(start + Short.BYTES * count);
  }

  private static void readBytes(ByteBuffer source, float[] values, int count) {
    int start = source.position();
    for (int i = 0; i < count; i++) {
      values[i] = Byte.toUnsignedInt(source.get(start + i));
    }
    source.position(start + count);
  }

  private double readDouble(ByteBuffer source) {
    return switch (this) {
      case FLOAT64 -> source.getDouble();
      case UINT64 -> WholeNumbers.unsignedToDouble(source.getLong());
      default -> (double) readInteger(source);
    };
  }

  /** The buffer's next value; an unsigned 64-bit one is returned as its bits. */
  public long readInteger(ByteBuffer source) {
    return switch (this) {
      case INT8 -> source.get();
      case INT16 -> source.getShort();
      case INT32 -> source.getInt();
      case INT64, UINT64 -> source.getLong();
      case UINT8 -> Byte.toUnsignedLong(source.get());
      case UINT16 -> Short.toUnsignedLong(source.getShort());
      case UINT32 -> Integer.toUnsignedLong(source.getInt());
      case FLOAT16, FLOAT32, FLOAT64 -> throw new IllegalStateException(this + " is no integer");
    };
  }
}

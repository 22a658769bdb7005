package io.octex.files.formats.matrix;

import io.octex.files.row.Row;
import io.octex.files.row.WholeNumbers;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.memory.util.Float16;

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
    if (this == FLOAT32) {
      row.setFloats(source.asFloatBuffer(), count);
      source.position(source.position() + count * bytes);
      return;
    }
    for (int i = 0; i < count; i++) {
      row.add(
          switch (this) {
            case FLOAT16 -> Float16.toFloat(source.getShort());
            case FLOAT64 -> source.getDouble();
            case UINT64 -> WholeNumbers.unsignedToDouble(source.getLong());
            default -> (double) readInteger(source);
          });
    }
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

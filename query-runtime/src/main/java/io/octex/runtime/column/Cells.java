package io.octex.runtime.column;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.column.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * How values lie in a scratch file. Each has a <i>cell</i>: a byte that says whether it is null,
 * and a word. Most words are the value itself, changed so that words sort as values do. The word of
 * a string or a wide decimal is the address and length of bytes that sort that way. A list's word
 * is the address and number of its elements' cells.
 */
record Cells(ScratchFile file) {
  static final int BYTES = 1 + Long.BYTES;

  private static final int LENGTH_BITS = Integer.numberOfTrailingZeros(ScratchFile.MAX_READ);
  private static final int MAX_NARROW_DIGITS = 18;
  private static final int WIDE_BYTES = 16;

  /** Whether the words of this type point at bytes. */
  static boolean hasBytes(ColumnType type) {
    return type.kind() == Kind.STRING || type.precision() > MAX_NARROW_DIGITS;
  }

  /**
   * Writes the values' cells into room that was reserved, and what they point at to the file's end.
   */
  void write(Values values, long firstCell) {
    ColumnType type = values.type();
    long data = file.size();
    if (type.kind() == Kind.LIST) {
      write(values.elements(), file.reserve((long) values.elements().size() * BYTES));
    }
    ByteBuffer bytes = ByteBuffer.allocate(hasBytes(type) ? Math.toIntExact(values.bytes()) : 0);
    ByteBuffer cells = ByteBuffer.allocate(Math.multiplyExact(values.size(), BYTES));
    for (int i = 0; i < values.size(); i++) {
      cells.put((byte) (values.isNull(i) ? 1 : 0));
      if (type.kind() == Kind.LIST) {
        cells.putLong(
            pointer(data + (long) values.start(i) * BYTES, values.end(i) - values.start(i)));
      } else if (hasBytes(type)) {
        ByteBuffer value = type.kind() == Kind.STRING ? values.utf8(i) : wide(values.decimal(i));
        cells.putLong(pointer(data + bytes.position(), value.remaining()));
        bytes.put(value);
      } else {
        cells.putLong(word(values, i));
      }
    }
    file.write(file.reserve(bytes.position()), bytes.flip());
    file.write(firstCell, cells.flip());
  }

  /** Appends a cell's value. */
  void read(long cell, Values target) {
    if (isNull(cell)) {
      target.addNull();
      return;
    }
    long word = word(cell);
    switch (target.type().kind()) {
      case BOOLEAN -> target.addBool(word != 0);
      case UINT64 -> target.addNumber(word ^ Long.MIN_VALUE);
      case FLOAT, DOUBLE -> target.addReal(real(word, target.type()));
      case DECIMAL -> target.addDecimal(decimal(word, target.type()));
      case STRING -> target.addUtf8(bytes(word));
      case LIST -> {
        for (int i = 0; i < length(word); i++) {
          read(element(word, i), target.elements());
        }
        target.endList();
      }
      default -> target.addNumber(word);
    }
  }

  boolean isNull(long cell) {
    return file.get(cell) != 0;
  }

  long word(long cell) {
    return file.getLong(cell + 1);
  }

  ByteBuffer bytes(long word) {
    return file.slice(word >>> LENGTH_BITS, length(word));
  }

  int compare(long word, ByteBuffer other) {
    return file.compare(word >>> LENGTH_BITS, length(word), other);
  }

  /** The value of an integer's or a decimal's word, or the seconds of a timestamp's. */
  BigDecimal decimal(long word, ColumnType type) {
    if (hasBytes(type)) {
      byte[] bytes = new byte[WIDE_BYTES];
      bytes(word).get(bytes);
      bytes[0] ^= Byte.MIN_VALUE;
      return new BigDecimal(new BigInteger(bytes), type.scale());
    }
    BigDecimal plain = BigDecimal.valueOf(word, type.scale());
    return type.kind() == Kind.UINT64 ? plain.subtract(BigDecimal.valueOf(Long.MIN_VALUE)) : plain;
  }

  /** The double that is nearest to any number's word. */
  double real(long word, ColumnType type) {
    return type.isFloatingPoint()
        ? Double.longBitsToDouble(flipNegative(word))
        : decimal(word, type).doubleValue();
  }

  static int length(long word) {
    return (int) word & (ScratchFile.MAX_READ - 1);
  }

  /** The cell of one of a list's elements. */
  static long element(long word, int index) {
    return (word >>> LENGTH_BITS) + (long) index * BYTES;
  }

  private static long word(Values values, int index) {
    return switch (values.type().kind()) {
      case BOOLEAN -> values.bool(index) ? 1 : 0;
      case UINT64 -> values.number(index) ^ Long.MIN_VALUE;
      case FLOAT, DOUBLE -> flipNegative(Double.doubleToLongBits(values.real(index)));
      case DECIMAL -> values.decimal(index).unscaledValue().longValueExact();
      default -> values.number(index);
    };
  }

  /** Makes the bits of doubles sort as the doubles do, and undoes that. */
  private static long flipNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private static ByteBuffer wide(BigDecimal value) {
    BigInteger units = value.unscaledValue();
    return ByteBuffer.allocate(WIDE_BYTES)
        .putLong(units.shiftRight(Long.SIZE).longValue() ^ Long.MIN_VALUE)
        .putLong(units.longValue())
        .flip();
  }

  private static long pointer(long address, int length) {
    return address << LENGTH_BITS | Objects.checkIndex(length, ScratchFile.MAX_READ);
  }
}

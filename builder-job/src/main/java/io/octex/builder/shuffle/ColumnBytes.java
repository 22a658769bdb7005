package io.octex.builder.shuffle;

import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * The columns of one row, as the shuffle carries them: for each a byte that says whether it is
 * null, and then its value.
 */
final class ColumnBytes {
  private ColumnBytes() {}

  /** Room that is enough for a row. */
  static int limit(ColumnBlock columns, int row) {
    // Each value takes at least eight bytes in memory, and under eight more here.
    return Math.toIntExact(2 * columns.bytes(row));
  }

  static void write(ColumnBlock columns, int row, ByteBuffer out) {
    for (int i = 0; i < columns.columns().size(); i++) {
      write(columns.values(i), row, out);
    }
  }

  static void read(ByteBuffer in, ColumnBlock columns) {
    for (int i = 0; i < columns.columns().size(); i++) {
      read(in, columns.values(i));
    }
  }

  private static void write(Values values, int index, ByteBuffer out) {
    out.put((byte) (values.isNull(index) ? 0 : 1));
    if (values.isNull(index)) {
      return;
    }
    switch (values.type().kind()) {
      case BOOLEAN -> out.put((byte) (values.bool(index) ? 1 : 0));
      case FLOAT, DOUBLE -> out.putDouble(values.real(index));
      case DECIMAL ->
          writeBytes(ByteBuffer.wrap(values.decimal(index).unscaledValue().toByteArray()), out);
      case STRING -> writeBytes(values.utf8(index), out);
      case LIST -> {
        out.putInt(values.end(index) - values.start(index));
        for (int i = values.start(index); i < values.end(index); i++) {
          write(values.elements(), i, out);
        }
      }
      default -> out.putLong(values.number(index));
    }
  }

  private static void read(ByteBuffer in, Values values) {
    if (in.get() == 0) {
      values.addNull();
      return;
    }
    switch (values.type().kind()) {
      case BOOLEAN -> values.addBool(in.get() != 0);
      case FLOAT, DOUBLE -> values.addReal(in.getDouble());
      case DECIMAL -> {
        byte[] digits = new byte[in.getInt()];
        in.get(digits);
        values.addDecimal(new BigDecimal(new BigInteger(digits), values.type().scale()));
      }
      case STRING -> {
        int length = in.getInt();
        values.addUtf8(in.slice(in.position(), length));
        in.position(in.position() + length);
      }
      case LIST -> {
        for (int left = in.getInt(); left > 0; left--) {
          read(in, values.elements());
        }
        values.endList();
      }
      default -> values.addNumber(in.getLong());
    }
  }

  private static void writeBytes(ByteBuffer bytes, ByteBuffer out) {
    out.putInt(bytes.remaining()).put(bytes);
  }
}

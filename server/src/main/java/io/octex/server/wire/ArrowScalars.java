package io.octex.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.object.datatype.FloatingPoint;
import io.octex.lattice.data.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Reads single values out of the buffers of an Arrow array. */
final class ArrowScalars {
  private static final int DECIMAL_BYTES = 16;

  private ArrowScalars() {}

  static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
  }

  /** A value of a fixed width, as the object that a filter's parameter takes. */
  static Object read(ArrowType type, ByteBuffer data, int index) {
    return switch (type.getTypeID()) {
      case Bool -> bit(data, index);
      case Int -> integer((ArrowType.Int) type, data, index);
      case FloatingPoint -> real((ArrowType.FloatingPoint) type, data, index);
      case Decimal -> decimal((ArrowType.Decimal) type, data, index);
      case Date -> LocalDate.ofEpochDay(data.getInt(index * Integer.BYTES));
      default -> timestamp((ArrowType.Timestamp) type, data.getLong(index * Long.BYTES));
    };
  }

  static String text(String column, ByteBuffer utf8) {
    try {
      return UTF_8.newDecoder().decode(utf8).toString();
    } catch (CharacterCodingException e) {
      throw new InvalidInputException("column '" + column + "' has a string that is not UTF-8", e);
    }
  }

  private static Number integer(ArrowType.Int type, ByteBuffer data, int index) {
    int bits = type.getBitWidth();
    long signed =
        switch (bits) {
          case Byte.SIZE -> data.get(index);
          case Short.SIZE -> data.getShort(index * Short.BYTES);
          case Integer.SIZE -> data.getInt(index * Integer.BYTES);
          case Long.SIZE -> data.getLong(index * Long.BYTES);
          default -> throw new InvalidInputException("Arrow has no integers of " + bits + " bits");
        };
    if (signed >= 0 || type.getIsSigned()) {
      return signed;
    }
    if (bits < Long.SIZE) {
      return signed + (1L << bits);
    }
    return new BigInteger(Long.toUnsignedString(signed));
  }

  private static Number real(ArrowType.FloatingPoint type, ByteBuffer data, int index) {
    return switch (type.getPrecision()) {
      case HALF -> Float.valueOf(Float16.toFloat(data.getShort(index * Short.BYTES)));
      case SINGLE -> Float.valueOf(data.getFloat(index * Float.BYTES));
      case DOUBLE -> (Number) data.getDouble(index * Double.BYTES);
    };
  }

  private static BigDecimal decimal(ArrowType.Decimal type, ByteBuffer data, int index) {
    int at = index * DECIMAL_BYTES;
    ByteBuffer bigEndian =
        ByteBuffer.allocate(DECIMAL_BYTES)
            .putLong(data.getLong(at + Long.BYTES))
            .putLong(data.getLong(at));
    return new BigDecimal(new BigInteger(bigEndian.array()), type.getScale());
  }

  private static Object timestamp(ArrowType.Timestamp type, long ticks) {
    ChronoUnit unit =
        switch (type.getUnit()) {
          case SECOND -> ChronoUnit.SECONDS;
          case MILLISECOND -> ChronoUnit.MILLIS;
          case MICROSECOND -> ChronoUnit.MICROS;
          case NANOSECOND -> ChronoUnit.NANOS;
        };
    Instant instant = Instant.EPOCH.plus(ticks, unit);
    boolean zoned = type.getTimezone() != null && !type.getTimezone().isEmpty();
    return zoned ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }
}

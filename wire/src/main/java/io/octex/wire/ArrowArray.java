package io.octex.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.jspecify.annotations.Nullable;

/** One column of a record batch, or the values of its lists, read in place. */
final class ArrowArray {
  private static final int DECIMAL_BYTES = 16;

  private static final ArrowType FLOAT32 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
  private static final ByteBuffer NONE = ByteBuffer.allocate(0);

  private final String column;
  private final ArrowType type;
  private final int length;
  private final boolean hasNulls;
  private final ByteBuffer validity;

  /** The bytes of an offset, or 0 for a type that has none. */
  private final int offsetBytes;

  private final ByteBuffer offsets;
  private final ByteBuffer data;
  private final @Nullable ArrowArray elements;

  ArrowArray(ArrowStream.StreamColumn column, ArrowStream.ArrowBatch batch) {
    this(column.name(), column.type(), column.element(), batch.nextColumn(), batch);
  }

  private ArrowArray(
      String column,
      ArrowType type,
      @Nullable ArrowType element,
      FieldNode node,
      ArrowStream.ArrowBatch batch) {
    this.column = column;
    this.type = type;
    length = (int) node.length();
    hasNulls = node.nullCount() != 0;
    offsetBytes =
        switch (type.getTypeID()) {
          case Utf8, List -> Integer.BYTES;
          case LargeUtf8, LargeList -> Long.BYTES;
          default -> 0;
        };
    boolean onlyNulls = type.getTypeID() == ArrowTypeID.Null;
    validity = onlyNulls ? NONE : batch.nextBuffer();
    offsets = offsetBytes == 0 ? NONE : batch.nextBuffer();
    data = onlyNulls || element != null ? NONE : batch.nextBuffer();
    elements =
        element == null ? null : new ArrowArray(column, element, null, batch.nextElements(), batch);
    if (element != null || offsetBytes != 0) {
      checkOffsets(elements == null ? data.limit() : elements.length);
    }
  }

  @Nullable Object get(int index) {
    if (isNull(index)) {
      return null;
    }
    if (elements != null) {
      List<@Nullable Object> list = new ArrayList<>();
      for (int at = start(index); at < start(index + 1); at++) {
        list.add(elements.get(at));
      }
      return list;
    }
    return offsetBytes == 0
        ? scalar(type, data, index)
        : text(column, data.slice(start(index), start(index + 1) - start(index)));
  }

  /**
   * About what a row takes once it is read. A list of nulls or booleans is far smaller as Arrow.
   */
  long heapBytes(int index, boolean asVector) {
    long length = elements == null ? 0 : start(index + 1) - start(index);
    return SearchFields.VALUE_BYTES + length * (asVector ? Float.BYTES : SearchFields.VALUE_BYTES);
  }

  /** A list of numbers. The number of its query is for messages. */
  float[] vector(int index, int query) {
    if (isNull(index)) {
      throw new InvalidInputException("query " + query + ": the vector is null");
    }
    ArrowArray values = Objects.requireNonNull(elements);
    int first = start(index);
    float[] vector = new float[start(index + 1) - first];
    if (values.type.equals(FLOAT32) && !values.hasNulls) {
      values.data.asFloatBuffer().get(first, vector);
      return vector;
    }
    for (int i = 0; i < vector.length; i++) {
      if (!(values.get(first + i) instanceof Number value)) {
        throw new InvalidInputException(
            "query " + query + ": value " + i + " of the vector is null");
      }
      vector[i] = value.floatValue();
    }
    return vector;
  }

  private boolean isNull(int index) {
    return type.getTypeID() == ArrowTypeID.Null || (hasNulls && !bit(validity, index));
  }

  private int start(int index) {
    return switch (offsetBytes) {
      case Integer.BYTES -> offsets.getInt(index * Integer.BYTES);
      case Long.BYTES -> Math.toIntExact(offsets.getLong(index * Long.BYTES));
      default -> Math.multiplyExact(index, ((ArrowType.FixedSizeList) type).getListSize());
    };
  }

  /** Rows that overlapped could each be as large as the whole request. */
  private void checkOffsets(int end) {
    for (int index = 0; index < length; index++) {
      Objects.checkFromToIndex(start(index), start(index + 1), end);
    }
  }

  /** Reads single values out of the buffers of an Arrow array. */
  private static boolean bit(ByteBuffer bits, int index) {
    return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
  }

  /** A value of a fixed width, as the object that a filter's parameter takes. */
  private static Object scalar(ArrowType type, ByteBuffer data, int index) {
    return switch (type.getTypeID()) {
      case Bool -> bit(data, index);
      case Int -> integer((ArrowType.Int) type, data, index);
      case FloatingPoint -> real((ArrowType.FloatingPoint) type, data, index);
      case Decimal -> decimal((ArrowType.Decimal) type, data, index);
      case Date -> LocalDate.ofEpochDay(data.getInt(index * Integer.BYTES));
      default -> timestamp((ArrowType.Timestamp) type, data.getLong(index * Long.BYTES));
    };
  }

  private static String text(String column, ByteBuffer utf8) {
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

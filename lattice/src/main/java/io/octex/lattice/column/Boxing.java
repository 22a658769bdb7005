package io.octex.lattice.column;

import io.octex.lattice.column.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values as Java objects. */
final class Boxing {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Boxing() {}

  static Object get(Values values, int index) {
    return switch (values.type().kind()) {
      case BOOLEAN -> values.bool(index);
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 -> values.number(index);
      case UINT64 -> new BigInteger(Long.toUnsignedString(values.number(index)));
      case FLOAT -> (float) values.real(index);
      case DOUBLE -> values.real(index);
      case DECIMAL -> values.decimal(index);
      case STRING -> values.text(index);
      case DATE -> LocalDate.ofEpochDay(values.number(index));
      case TIMESTAMP -> instant(values, index);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(values, index), ZoneOffset.UTC);
      case LIST -> list(values.elements(), values.start(index), values.end(index));
    };
  }

  static List<@Nullable Object> list(Values values, int first, int end) {
    return new AbstractList<>() {
      @Override
      public @Nullable Object get(int index) {
        return values.get(first + Objects.checkIndex(index, size()));
      }

      @Override
      public int size() {
        return end - first;
      }
    };
  }

  /** Throws an {@link ArithmeticException} if the type cannot hold the value exactly. */
  static void add(Values values, Object value) {
    ColumnType type = values.type();
    if (type.kind() == Kind.BOOLEAN && value instanceof Boolean bool) {
      values.addBool(bool);
    } else if (type.isNumber() && value instanceof Number number) {
      addNumber(values, number);
    } else if (type.kind() == Kind.STRING && value instanceof String text) {
      values.addText(text);
    } else if (type.kind() == Kind.DATE && value instanceof LocalDate date) {
      values.addNumber(date.toEpochDay());
    } else if (type.kind() == Kind.TIMESTAMP && value instanceof Instant instant) {
      values.addNumber(ticks(instant, type));
    } else if (type.kind() == Kind.TIMESTAMP_NTZ && value instanceof LocalDateTime time) {
      values.addNumber(ticks(time.toInstant(ZoneOffset.UTC), type));
    } else if (type.kind() == Kind.LIST && value instanceof List<?> list) {
      // A bad element must not leave the ones before it behind.
      values.elements().addAll(Values.of(values.elements().type(), list));
      values.endList();
    } else {
      throw new IllegalArgumentException(
          "a " + value.getClass().getSimpleName() + " is not of type " + type);
    }
  }

  private static void addNumber(Values values, Number number) {
    Kind kind = values.type().kind();
    if (values.type().isFloatingPoint()) {
      double real = kind == Kind.FLOAT ? number.floatValue() : number.doubleValue();
      boolean exact =
          (number instanceof Double || number instanceof Float)
              ? Double.compare(real, number.doubleValue()) == 0
              : Double.isFinite(real) && new BigDecimal(real).compareTo(exact(number)) == 0;
      if (!exact) {
        throw new ArithmeticException(number + " does not fit " + values.type());
      }
      values.addReal(real);
    } else if (kind == Kind.DECIMAL) {
      values.addDecimal(exact(number));
    } else if (kind == Kind.UINT64) {
      // The upper half of the range fits a long once it is shifted down.
      values.addNumber(
          exact(number).add(BigDecimal.valueOf(Long.MIN_VALUE)).longValueExact() - Long.MIN_VALUE);
    } else {
      values.addNumber(exact(number).longValueExact());
    }
  }

  private static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (!(number instanceof Double || number instanceof Float)) {
      return BigDecimal.valueOf(number.longValue());
    } else if (!Double.isFinite(number.doubleValue())) {
      throw new ArithmeticException(number + " is not a finite number");
    }
    return new BigDecimal(number.doubleValue());
  }

  /** A timestamp without a zone is taken to be in UTC. */
  static Instant instant(Values values, int index) {
    long perSecond = values.type().ticksPerSecond();
    long ticks = values.number(index);
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, perSecond),
        Math.floorMod(ticks, perSecond) * (NANOS_PER_SECOND / perSecond));
  }

  private static long ticks(Instant instant, ColumnType type) {
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9))
        .movePointRight(type.scale())
        .longValueExact();
  }
}

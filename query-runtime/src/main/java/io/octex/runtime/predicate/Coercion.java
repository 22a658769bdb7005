package io.octex.runtime.predicate;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.column.Conversion;
import io.octex.lattice.column.Literal;
import io.octex.runtime.column.Excerpt;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spark's rules for comparing a column with values of other types. Where Spark would round a value
 * or cast every row, which can fail, the value is refused.
 */
final class Coercion {

  private static final BigDecimal LEAST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private Coercion() {}

  /**
   * Checks a value against a column's type.
   *
   * @param isParameter whether a string may stand for a number or a boolean, as it must where
   *     parameters come as text
   * @param zone relates instants to dates and local times, as a Spark session's does
   * @return a Boolean, String, Instant, Integer, Long, BigDecimal or Double
   */
  static Object convert(Object value, ColumnType type, boolean isParameter, ZoneId zone) {
    Literal text = value instanceof String string && isParameter ? new Literal(string) : null;
    Object converted =
        switch (type.kind()) {
          case STRING -> value instanceof String string ? wellFormed(string) : null;
          case BOOLEAN -> text != null ? text.truth() : value instanceof Boolean ? value : null;
          case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
              instant(value instanceof String string ? time(string, type) : value, type, zone);
          default -> number(value, type, isParameter);
        };
    if (converted == null) {
      throw new ValueException(describe(value) + " is of another type");
    }
    return converted;
  }

  /**
   * Reads a date or a time. Spark would drop a time of day or a zone that the type lacks, so those
   * are refused.
   */
  static Temporal time(String text, ColumnType type) {
    String quoted = "'" + Excerpt.of(text) + "'";
    Temporal time;
    try {
      time = new Literal(text).time();
    } catch (DateTimeException e) {
      throw new ValueException("there is no such day or time as " + quoted);
    }
    if (time instanceof LocalDateTime local && local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      time = type.kind() == Kind.DATE ? local.toLocalDate() : local; // As pandas writes a date.
    }
    if (type.kind() == Kind.DATE && !(time instanceof LocalDate)) {
      throw new ValueException(quoted + " is not a date such as '2030-12-31'");
    } else if (time == null) {
      throw new ValueException(quoted + " is not a timestamp such as '2030-12-31 23:59:59'");
    } else if (type.kind() == Kind.TIMESTAMP_NTZ && time instanceof Instant) {
      throw new ValueException(quoted + " has a time zone, which a timestamp_ntz cannot have");
    }
    return time;
  }

  /** A string that is compared with a date or a time is read as one. Other values stay. */
  static Object beside(Object value, Object other) {
    if (value instanceof String text && Conversion.plain(other) instanceof Temporal time) {
      ColumnType ofTimes =
          time instanceof Instant ? ColumnType.TIMESTAMP : ColumnType.TIMESTAMP_NTZ;
      return time(text, time instanceof LocalDate ? ColumnType.DATE : ofTimes);
    }
    return value;
  }

  /**
   * A date or time as a column of this type counts it, or null for another object. A date is its
   * midnight, and a column without a zone counts its times as if they were in UTC.
   */
  static @Nullable Instant instant(Object value, ColumnType type, ZoneId zone) {
    boolean zoned = type.kind() == Kind.TIMESTAMP;
    Object plain = Conversion.plain(value);
    Object time = plain instanceof LocalDate date ? date.atStartOfDay() : plain;
    if (time instanceof LocalDateTime local) {
      return local.atZone(zoned ? zone : ZoneOffset.UTC).toInstant();
    } else if (time instanceof Instant instant) {
      return zoned
          ? instant
          : instant.plusSeconds(zone.getRules().getOffset(instant).getTotalSeconds());
    }
    return null;
  }

  /** The values of one IN share a type, so one double among them makes doubles of all. */
  static List<Object> unify(List<Object> values, ColumnType type) {
    if (type.isFloatingPoint() || values.stream().anyMatch(Double.class::isInstance)) {
      return values.stream().<Object>map(value -> ((Number) value).doubleValue()).toList();
    }
    if (type.isNumber()) {
      checkDigits(type, values.stream().map(Coercion::widest).toList());
    }
    return values;
  }

  /**
   * Spark compares exact numbers in a decimal type that holds both sides, and rounds if there is
   * none.
   */
  static void checkDigits(ColumnType type, List<BigDecimal> values) {
    checkDigits(wholeDigits(type), type.scale(), values);
  }

  /** As {@link #checkDigits(ColumnType, List)}, for two columns. */
  static void checkDigits(ColumnType left, ColumnType right) {
    if (!left.isFloatingPoint() && !right.isFloatingPoint()) {
      checkDigits(
          Math.max(wholeDigits(left), wholeDigits(right)),
          Math.max(left.scale(), right.scale()),
          List.of());
    }
  }

  /**
   * As {@link #checkDigits(ColumnType, List)}, for a side with so many digits before and after the
   * point.
   */
  static void checkDigits(int before, int after, List<BigDecimal> values) {
    long whole = before;
    long fraction = after;
    for (BigDecimal value : values) {
      if (value.signum() != 0) {
        whole = Math.max(whole, (long) value.precision() - value.scale());
        fraction =
            value.scale() > fraction
                ? Math.max(fraction, value.stripTrailingZeros().scale())
                : fraction;
      }
    }
    if (whole + fraction > ColumnType.MAX_PRECISION) {
      throw new ValueException("the comparison would need more than 38 digits");
    }
  }

  /**
   * Refuses to compare an integer column with a bound beyond 64 bits. Spark folds that comparison
   * into a constant, which ignores whether a row is null.
   */
  static void checkBound(Object value, ColumnType type) {
    if (type.isInteger()
        && type.kind() != Kind.UINT64
        && value instanceof BigDecimal bound
        && (bound.compareTo(LEAST_LONG) < 0 || bound.compareTo(GREATEST_LONG) > 0)) {
      throw new ValueException(describe(value) + " is beyond any integer of 64 bits");
    }
  }

  static String describe(Object value) {
    if (value instanceof String text) {
      return "the string '" + Excerpt.of(text) + "'";
    }
    return value instanceof Number
            || value instanceof Boolean
            || Conversion.plain(value) instanceof Temporal
        ? "the value " + Excerpt.of(value.toString())
        : value instanceof Collection || value.getClass().isArray()
            ? "a list"
            : "a " + value.getClass().getSimpleName();
  }

  /** In an IN, an integer needs as many digits as any of its type. */
  private static BigDecimal widest(Object number) {
    return number instanceof BigDecimal decimal
        ? decimal
        : BigDecimal.TEN.pow(number instanceof Integer ? 9 : 19);
  }

  /** Spark reads an unsigned type as the next wider one. */
  private static int wholeDigits(ColumnType type) {
    return switch (type.kind()) {
      case INT8 -> 3;
      case INT16, UINT8 -> 5;
      case INT32, UINT16 -> 10;
      case INT64, UINT32, UINT64 -> 20;
      default -> type.precision() - type.scale();
    };
  }

  /** Converts an Integer, Long or BigDecimal to a BigDecimal. */
  static BigDecimal exact(Number number) {
    return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
  }

  /** An Integer, Long, BigDecimal or Double, or null for what is no number. */
  static @Nullable Number number(Object value) {
    if (value instanceof Long
        || value instanceof Double
        || value instanceof Integer
        || value instanceof BigDecimal) {
      return (Number) value;
    } else if (value instanceof Float real) {
      return real.doubleValue();
    } else if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    return value instanceof BigInteger integer ? new BigDecimal(integer) : null;
  }

  /**
   * A parameter for a column of floats is the float that it stands for, if there is one. JSON and
   * Python have no floats, so that is how a selected value comes back.
   */
  private static @Nullable Number number(Object value, ColumnType type, boolean isParameter) {
    Number number = number(value);
    if (value instanceof String text) {
      Number spelled = new Literal(text).number();
      number = (spelled instanceof Double ? type.isFloatingPoint() : isParameter) ? spelled : null;
    }
    if (number != null && isParameter && type.kind() == Kind.FLOAT) {
      return Conversion.real(number, type).orElse(number.doubleValue());
    }
    return number;
  }

  static String wellFormed(String text) {
    if (!Conversion.isUnicode(text)) {
      throw new ValueException(describe(text) + " holds half of a surrogate pair");
    }
    return text;
  }
}

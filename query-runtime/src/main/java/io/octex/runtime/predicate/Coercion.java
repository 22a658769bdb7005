package io.octex.runtime.predicate;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import io.octex.runtime.column.Excerpt;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spark's rules for comparing a column with values of other types. Where Spark would round a value
 * or cast every row, which can fail, the value is refused.
 */
final class Coercion {
  /**
   * Enough for any double that is written out in full. Longer text is refused, since parsing takes
   * quadratic time.
   */
  static final int MAX_NUMBER_LENGTH = 1100;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:[0-9]+(?:\\.[0-9]*)?|\\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private static final BigDecimal LEAST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private Coercion() {}

  /**
   * Checks a value against a column's type.
   *
   * @param isParameter whether a string may stand for a number or a boolean, as it must where
   *     parameters come as text
   * @return a Boolean, String, Instant, Integer, Long, BigDecimal or Double
   */
  static Object convert(Object value, ColumnType type, boolean isParameter) {
    Object converted =
        switch (type.kind()) {
          case STRING -> value instanceof String text ? wellFormed(text) : null;
          case BOOLEAN ->
              isParameter && value instanceof String text
                  ? truth(text)
                  : value instanceof Boolean ? value : null;
          case DATE -> Times.instantOf(value instanceof String text ? Times.date(text) : value);
          case TIMESTAMP, TIMESTAMP_NTZ ->
              value instanceof String text
                  ? Times.timestamp(text, type.kind() == Kind.TIMESTAMP)
                  : Times.instantOf(value);

          default -> value instanceof String text ? number(text, type, isParameter) : number(value);
        };
    if (converted == null) {
      throw new ValueException(describe(value) + " is of another type");
    }
    return converted;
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
    return value instanceof Number || value instanceof Boolean || Times.instantOf(value) != null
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

  private static @Nullable Object number(String text, ColumnType type, boolean isParameter) {
    if (type.isFloatingPoint() && NOT_FINITE.contains(text)) {
      return Double.valueOf(text);
    }
    boolean isNumber =
        isParameter && text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches();
    return isNumber ? new BigDecimal(text) : null;
  }

  private static @Nullable Boolean truth(String text) {
    Boolean truth = Boolean.valueOf(text);
    return text.equalsIgnoreCase(truth.toString()) ? truth : null;
  }

  /** UTF-8 would turn half of a surrogate pair into a question mark, which is another string. */
  static String wellFormed(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        throw new ValueException(describe(text) + " holds half of a surrogate pair");
      }
    }
    return text;
  }
}

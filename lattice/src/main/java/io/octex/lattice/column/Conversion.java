package io.octex.lattice.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.OptionName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The only rules by which a user's value becomes one of a column's type, wherever it comes from. A
 * conversion is exact, or it is refused with a {@link Misfit}.
 *
 * <p>A value is null, a Boolean, a Number, a date or time, a List, or text. Text is a String, a
 * ByteBuffer of UTF-8 or a {@link Literal}, and is read as the column's type. Only a Literal can
 * spell null.
 */
public final class Conversion {
  /** What a {@link Misfit} says of a value beyond the limit. */
  public static final String TOO_LARGE =
      String.format(Locale.ROOT, "a value of more than %,d bytes", Limits.MAX_VALUE_BYTES);

  /** A value that a type cannot hold. */
  public static final class Misfit extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String value;
    private final @Nullable ColumnType better;

    private Misfit(String value, @Nullable ColumnType better) {
      super("cannot store " + value);
      this.value = value;
      this.better = better;
    }

    /** Says what is wrong with a row that has the value in this column. */
    public String inColumn(String name) {
      String advice =
          better == null
              ? ""
              : "; to store it, build with " + OptionName.COLUMNS + " " + name + ":" + better;
      return "column '" + name + "' holds " + value + advice;
    }
  }

  private Conversion() {}

  /**
   * As {@link Values#add(Object)}, where the user has asked for this very type. Text such as 007 is
   * then the number that it spells, and a fraction in text is read as the nearest float or double.
   */
  public static void cast(Values target, @Nullable Object value) {
    add(target, value, true);
  }

  /** Turns Java's other dates and times into a LocalDate or an Instant. */
  public static Object plain(Object value) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    }
    return value instanceof java.sql.Timestamp time ? time.toInstant() : value;
  }

  /**
   * The float or double that a number stands for, if there is one. No float is exactly 19.99, but
   * one of them prints as that, and has these digits as far as they go.
   */
  public static OptionalDouble real(Number number, ColumnType type) {
    boolean single = type.kind() == Kind.FLOAT;
    double real = single ? number.floatValue() : number.doubleValue();
    if (isBinary(number) && Double.compare(real, number.doubleValue()) == 0) {
      return OptionalDouble.of(real);
    } else if (!Double.isFinite(real)) {
      return OptionalDouble.empty();
    }
    BigDecimal digits = digits(number);
    boolean same =
        real == 0
            ? digits.signum() == 0
            : digits(single ? (Number) (float) real : (Number) real).compareTo(digits) == 0
                || new BigDecimal(real).subtract(digits).abs().compareTo(digits.ulp()) < 0;
    return same ? OptionalDouble.of(real) : OptionalDouble.empty();
  }

  /** Whether UTF-8 can hold the text. It would turn half of a surrogate pair into a '?'. */
  public static boolean isUnicode(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        return false;
      }
    }
    return true;
  }

  /** The value's text, or null if it is not text. */
  public static @Nullable String textOf(@Nullable Object value) {
    if (value instanceof ByteBuffer bytes) {
      return UTF_8.decode(bytes.duplicate()).toString();
    }
    return value instanceof Literal literal
        ? literal.text()
        : value instanceof String text ? text : null;
  }

  /** Leaves the target as it was if it throws. */
  static void add(Values target, @Nullable Object value, boolean cast) {
    ColumnType type = target.type();
    if (value == null) {
      target.addNull();
    } else if (type.kind() == Kind.STRING) {
      target.addUtf8(utf8(value));
    } else if (type.kind() == Kind.LIST && value instanceof List<?> list) {
      addList(target, list, cast);
    } else {
      String text = textOf(value);
      Literal literal = text == null ? null : new Literal(text.strip());
      if (literal != null && value instanceof Literal && literal.isNull()) {
        target.addNull();
        return;
      }
      try {
        if (!addScalar(target, literal == null ? value : read(literal, type, cast))) {
          throw misfit(value, type, cast);
        }
      } catch (ArithmeticException | DateTimeException e) {
        throw misfit(value, type, cast);
      }
    }
  }

  private static ByteBuffer utf8(Object value) {
    ByteBuffer bytes;
    if (value instanceof ByteBuffer given) {
      bytes = given;
      try {
        UTF_8.newDecoder().decode(bytes.duplicate());
      } catch (CharacterCodingException e) {
        throw new Misfit("text that is not valid UTF-8", null);
      }
    } else {
      String text =
          isPrimitiveInteger(value) || value instanceof BigInteger
              ? value.toString()
              : textOf(value);
      if (text == null) {
        throw misfit(value, ColumnType.STRING, true);
      } else if (!isUnicode(text)) {
        throw new Misfit("text that is not valid Unicode", null);
      }
      bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
    }
    checkSize(bytes.remaining());
    return bytes;
  }

  private static void addList(Values target, List<?> list, boolean cast) {
    Values elements = new Values(target.elements().type());
    for (Object element : list) {
      add(elements, element, cast);
      checkSize(elements.bytes());
    }
    target.elements().addAll(elements);
    target.endList();
  }

  private static void checkSize(long bytes) {
    if (bytes > Limits.MAX_VALUE_BYTES) {
      throw new Misfit(TOO_LARGE, null);
    }
  }

  private static @Nullable Object read(Literal literal, ColumnType type, boolean cast) {
    if (!type.isNumber()) {
      return type.kind() == Kind.BOOLEAN ? literal.truth() : literal.time();
    } else if (!cast && isCode(literal, type)) {
      return null;
    }
    Number number = literal.number();
    if (!type.isFloatingPoint() || !(number instanceof BigDecimal decimal)) {
      return number;
    } else if (decimal.signum() == 0) {
      return Double.valueOf(literal.text()); // A BigDecimal has no -0.
    }
    double nearest = type.kind() == Kind.FLOAT ? decimal.floatValue() : decimal.doubleValue();
    boolean rounds = cast && decimal.scale() != 0 && nearest != 0 && Double.isFinite(nearest);
    return rounds ? (Number) nearest : decimal;
  }

  /** Whether a number of this type would lose something that the text says. */
  private static boolean isCode(Literal literal, ColumnType type) {
    return literal.isPrefixed() || (literal.isHexadecimal() && !type.isFloatingPoint());
  }

  private static boolean addScalar(Values target, @Nullable Object value) {
    if (value instanceof Number number) {
      return target.type().isNumber() && addNumber(target, number);
    } else if (value instanceof Boolean truth && target.type().kind() == Kind.BOOLEAN) {
      target.addBool(truth);
      return true;
    }
    return value != null && addTime(target, plain(value));
  }

  private static boolean addNumber(Values target, Number number) {
    ColumnType type = target.type();
    if (type.isInteger()
        && isPrimitiveInteger(number)
        && (number.longValue() >= 0 || !type.isUnsigned())) {
      target.addNumber(number.longValue());
    } else if (type.isFloatingPoint()) {
      OptionalDouble real = real(number, type);
      real.ifPresent(target::addReal);
      return real.isPresent();
    } else if (isBinary(number) && !Double.isFinite(number.doubleValue())) {
      return false;
    } else {
      // The double 19.99 is not exactly the decimal of those digits, but that is what it means.
      BigDecimal exact = isBinary(number) ? new BigDecimal(number.doubleValue()) : digits(number);
      if (type.kind() == Kind.DECIMAL) {
        target.addDecimal(exact.scale() <= type.scale() ? exact : digits(number));
      } else if (type.kind() == Kind.UINT64) {
        // The upper half of the range fits a long once it is shifted down.
        target.addNumber(
            exact.add(BigDecimal.valueOf(Long.MIN_VALUE)).longValueExact() - Long.MIN_VALUE);
      } else {
        target.addNumber(exact.longValueExact());
      }
    }
    return true;
  }

  /** A date is its midnight. No zone is assumed, so an instant and a local time never convert. */
  private static boolean addTime(Values target, Object value) {
    ColumnType type = target.type();
    Object time = value instanceof LocalDate date ? date.atStartOfDay() : value;
    if (type.kind() == Kind.TIMESTAMP && time instanceof Instant instant) {
      target.addNumber(ticks(instant, type));
    } else if (type.kind() == Kind.TIMESTAMP_NTZ && time instanceof LocalDateTime local) {
      target.addNumber(ticks(local.toInstant(ZoneOffset.UTC), type));
    } else if (type.kind() == Kind.DATE
        && time instanceof LocalDateTime local
        && local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      target.addNumber(local.toLocalDate().toEpochDay());
    } else {
      return false;
    }
    return true;
  }

  private static long ticks(Instant instant, ColumnType type) {
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9))
        .movePointRight(type.scale())
        .longValueExact();
  }

  /** The digits that a finite number prints as. */
  private static BigDecimal digits(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static boolean isBinary(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static boolean isPrimitiveInteger(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  /** Another type is suggested for a number, unless the user has asked for this one. */
  private static Misfit misfit(Object value, ColumnType type, boolean cast) {
    String text = textOf(value);
    ColumnType better = null;
    if (!cast && type.isNumber()) {
      Literal literal = new Literal(String.valueOf(text == null ? value : text).strip());
      Number number = literal.number();
      if (number != null) {
        boolean isReal = !isCode(literal, type) && real(number, ColumnType.DOUBLE).isPresent();
        better = isReal ? ColumnType.DOUBLE : text == null ? null : ColumnType.STRING;
      }
    }
    String shown =
        text != null
            ? String.format("\"%.40s\"", text)
            : value instanceof List ? "a list" : String.format("%.60s", value);
    return new Misfit(shown.replaceAll("\\p{Cc}+", " ") + ", which does not fit " + type, better);
  }
}

package io.octex.files.value;

import io.octex.lattice.column.ColumnType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value that is written as text with no type, as in CSV, in a folder's name or as a JSON number.
 */
public record Literal(String text) implements Serializable {
  private static final Pattern NULL = Pattern.compile("(?i)|\\\\N|null|none|nat|#?n/?a|<na>");
  private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");

  /** Without a plus sign or a leading zero, which an integer would lose. */
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,37}");

  /** It leaves out text such as 12e3, which is more likely a hexadecimal code than a float. */
  private static final Pattern FRACTION =
      Pattern.compile("-0|-?(0|[1-9]\\d*)?\\.\\d+([eE][-+]?\\d+)?|-?\\d[eE][-+]\\d+");

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  /** Longer text is no number or time, and is not tried as one. */
  private static final int MAX_LENGTH = 400;

  /** Whether the text stands for null in any column but one of strings. */
  boolean isNullWord() {
    return NULL.matcher(bare()).matches();
  }

  /** The type that holds what the text says, and loses nothing that may have a meaning. */
  public InferredType type() {
    String bare = bare();
    if (isNullWord()) {
      return InferredType.NOTHING.written();
    }
    if (bare.startsWith("[")) {
      return JsonValues.typeOfList(text).written();
    }
    return InferredType.of(scalarType(bare)).written();
  }

  private ColumnType scalarType(String bare) {
    if (INTEGER.matcher(bare).matches()) {
      return InferredType.typeOf(new BigInteger(bare));
    } else if (FRACTION.matcher(bare).matches() || NOT_FINITE.matcher(bare).matches()) {
      return ColumnType.DOUBLE;
    } else if (BOOLEAN.matcher(bare).matches()) {
      return ColumnType.BOOLEAN;
    }
    Object time = time();
    if (time instanceof Temporal temporal && !(time instanceof LocalDate)) {
      return ColumnType.timestamp(
          time instanceof Instant, temporal.get(ChronoField.NANO_OF_SECOND) % 1000 != 0);
    }
    return time instanceof LocalDate ? ColumnType.DATE : ColumnType.STRING;
  }

  /**
   * What the text says, read for a column of a type other than string; the text itself if it says
   * no such thing.
   */
  Object read(ColumnType type) {
    String bare = bare();
    if (type.isNumber()) {
      return number(bare, type);
    }
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN.matcher(bare).matches() ? Boolean.valueOf(bare) : text;
      case LIST -> JsonValues.list(text).orElse(text);
      default -> time();
    };
  }

  private Object number(String bare, ColumnType type) {
    if (NOT_FINITE.matcher(bare).matches()) {
      return bare.equalsIgnoreCase("nan")
          ? Double.NaN
          : bare.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    } else if (!NUMBER.matcher(bare).matches()) {
      return text;
    } else if (!type.isFloatingPoint() || INTEGER.matcher(bare).matches()) {
      return new BigDecimal(bare);
    }
    // A fraction is rounded to the nearest float. An integer, above, has to fit exactly.
    double real = type.equals(ColumnType.FLOAT) ? Float.parseFloat(bare) : Double.parseDouble(bare);
    return Double.isInfinite(real) || (real == 0 && new BigDecimal(bare).signum() != 0)
        ? text
        : real;
  }

  private Object time() {
    Matcher parts = TIME.matcher(bare());
    if (!parts.matches()) {
      return text;
    }
    try {
      LocalDate date = LocalDate.parse(parts.group(1));
      if (parts.group(2) == null) {
        return date;
      }
      LocalDateTime local = date.atTime(LocalTime.parse(parts.group(2)));
      return parts.group(3) == null
          ? local
          : local.toInstant(ZoneOffset.of(parts.group(3).replace("UTC", "Z")));
    } catch (DateTimeException e) {
      return text;
    }
  }

  /**
   * The text without spaces around it. Of very long text only the first character stays, which
   * shows whether it is a list.
   */
  private String bare() {
    String bare = text.strip();
    return bare.length() <= MAX_LENGTH ? bare : bare.substring(0, 1) + "...";
  }
}

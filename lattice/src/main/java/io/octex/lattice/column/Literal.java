package io.octex.lattice.column;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that is written as text with no type, as in CSV, in a folder's name or as a JSON number.
 * This is the only grammar of booleans, numbers and times, for files and parameters alike. Each
 * reading gives null if the text spells no such value.
 */
public record Literal(String text) implements Serializable {
  /**
   * Enough for any double that is written out in full. Longer text is no number, since parsing it
   * takes quadratic time.
   */
  public static final int MAX_NUMBER_LENGTH = 1100;

  private static final Pattern NULL = Pattern.compile("(?i)|-|\\\\N|null|none|nat|#?n/?a|<na>");
  private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][-+]?\\d{1,4})?");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(?:inity)?");
  private static final Pattern PREFIXED = Pattern.compile("\\+[.\\d]|-?0\\d");
  private static final Pattern HEXADECIMAL = Pattern.compile("-?\\d+[eE]\\d+");
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}|[-+]\\d{4,7})-(\\d\\d?)-(\\d\\d?)"
              + "(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)? ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  /** Whether the text stands for null in any column but one of strings. */
  public boolean isNull() {
    return NULL.matcher(text).matches();
  }

  public @Nullable Boolean truth() {
    return BOOLEAN.matcher(text).matches() ? Boolean.valueOf(text) : null;
  }

  /** A BigDecimal with the digits as they are written, or a Double that is not finite. */
  public @Nullable Number number() {
    if (text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches()) {
      return new BigDecimal(text);
    } else if (!NOT_FINITE.matcher(text).matches()) {
      return null;
    }
    return text.equalsIgnoreCase("nan")
        ? Double.NaN
        : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
  }

  /** Whether it begins with a plus or a leading zero, as in +49 or 02134, which a number loses. */
  public boolean isPrefixed() {
    return PREFIXED.matcher(text).lookingAt();
  }

  /** Whether it is like 12e3, which is more likely a hexadecimal code than an integer. */
  public boolean isHexadecimal() {
    return HEXADECIMAL.matcher(text).matches();
  }

  /**
   * A LocalDate, a LocalDateTime or, if the text has an offset, an Instant.
   *
   * @throws java.time.DateTimeException if it has such a form, but there is no such day or time
   */
  public @Nullable Temporal time() {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    LocalDate date = LocalDate.of(field(parts, 1), field(parts, 2), field(parts, 3));
    if (parts.group(4) == null) {
      return date;
    }
    String fraction = Objects.requireNonNullElse(parts.group(7), "") + "000000000";
    LocalDateTime local =
        date.atTime(
            field(parts, 4),
            field(parts, 5),
            field(parts, 6),
            Integer.parseInt(fraction, 0, 9, 10));
    String offset = parts.group(8);
    return offset == null ? local : local.toInstant(ZoneOffset.of(offset.replace("UTC", "Z")));
  }

  private static int field(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}

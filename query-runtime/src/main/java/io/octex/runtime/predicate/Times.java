package io.octex.runtime.predicate;

import io.octex.runtime.column.Excerpt;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times, as a Spark session does whose time zone is UTC. */
final class Times {
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)"
              + "(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)? ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  private static final int HOUR = 4;
  private static final int FRACTION = 7;
  private static final int ZONE = 8;

  private Times() {}

  /** A time of day is refused, since Spark would drop it without a word. */
  static LocalDate date(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches() || parts.group(HOUR) != null) {
      throw new ValueException(quoted(text) + " is not a date such as '2030-12-31'");
    }
    return LocalDate.ofInstant(instant(parts), ZoneOffset.UTC);
  }

  /** Where the type has no zone, one in the text is refused, since Spark would drop it too. */
  static Instant timestamp(String text, boolean zoned) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      throw new ValueException(quoted(text) + " is not a timestamp such as '2030-12-31 23:59:59'");
    } else if (!zoned && parts.group(ZONE) != null) {
      throw new ValueException(
          quoted(text) + " has a time zone, which a timestamp_ntz cannot have");
    }
    return instant(parts);
  }

  /**
   * The instant of any of Java's dates and times, or null for another object. A date is its
   * midnight.
   */
  static @Nullable Instant instantOf(Object value) {
    if (value instanceof Instant instant) {
      return instant;
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    } else if (value instanceof java.sql.Date date) {
      return instantOf(date.toLocalDate());
    }
    return value instanceof java.sql.Timestamp time ? time.toInstant() : null;
  }

  private static Instant instant(Matcher parts) {
    String fraction = Objects.requireNonNullElse(parts.group(FRACTION), "") + "000000000";
    String zone = Objects.requireNonNullElse(parts.group(ZONE), "UTC");
    try {
      return LocalDateTime.of(
              field(parts, 1),
              field(parts, 2),
              field(parts, 3),
              field(parts, 4),
              field(parts, 5),
              field(parts, 6),
              Integer.parseInt(fraction, 0, 9, 10))
          .toInstant(zone.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(zone));
    } catch (DateTimeException e) {
      throw new ValueException("there is no such day or time as " + quoted(parts.group()));
    }
  }

  private static int field(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static String quoted(String text) {
    return "'" + Excerpt.of(text) + "'";
  }
}

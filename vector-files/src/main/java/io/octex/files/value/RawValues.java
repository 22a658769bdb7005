package io.octex.files.value;

import io.octex.lattice.column.Conversion;
import io.octex.lattice.column.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The values that readers find, on their way to {@link Conversion}. */
public final class RawValues {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private RawValues() {}

  /**
   * Appends a reader's value, or else a null, and then says what is wrong with the row.
   *
   * @param value as {@link Conversion} takes it, text that spells a list, or a {@link BadValue}
   * @param cast whether the user has asked for the column's type
   */
  public static Optional<String> add(
      Values target, String name, @Nullable Object value, boolean cast) {
    String text = target.type().element() == null ? null : Conversion.textOf(value);
    Object found = text == null ? value : JsonValues.list(text).orElse(value);
    String fault;
    if (found instanceof BadValue bad) {
      fault = "column '" + name + "' " + bad.cause();
    } else {
      try {
        if (cast) {
          Conversion.cast(target, found);
        } else {
          target.add(found);
        }
        return Optional.empty();
      } catch (Conversion.Misfit e) {
        fault = e.inColumn(name);
      }
    }
    target.addNull();
    return Optional.of(fault);
  }

  public static Object unsigned(long bits) {
    return bits >= 0 ? (Object) bits : new BigInteger(Long.toUnsignedString(bits));
  }

  /** A time since 1970, in units of which a second has {@code perSecond}. */
  public static Object time(long ticks, long perSecond, boolean zoned) {
    try {
      Instant time =
          Instant.ofEpochSecond(
              Math.floorDiv(ticks, perSecond),
              Math.floorMod(ticks, perSecond) * (NANOS_PER_SECOND / perSecond));
      return zoned ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    } catch (DateTimeException e) {
      return new BadValue("holds a time that is out of range");
    }
  }

  public static String uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }
}

package io.octex.files.value;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.UUID;

/**
 * The values that Parquet, Arrow and Spark keep as plain numbers or bytes, as {@link Conversion}
 * takes them.
 */
public final class RawValues {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private RawValues() {}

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

package io.octex.lattice.column;

import static io.octex.lattice.data.Hashes.mix;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;

/**
 * The hash of {@link Values#hash}. Digests of inputs are stored, so changing it changes the format.
 */
final class ValueHash {
  // What each family of values starts from.
  private static final long NULL = mix(1);
  private static final long BOOLEAN = mix(2);
  private static final long INTEGER = mix(3);
  private static final long REAL = mix(4);
  private static final long DIGITS = mix(5);
  private static final long STRING = mix(6);
  private static final long DATE = mix(7);
  private static final long INSTANT = mix(8);
  private static final long LOCAL_TIME = mix(9);
  private static final long LIST = mix(10);

  private ValueHash() {}

  static long of(Values values, int index) {
    if (values.isNull(index)) {
      return NULL;
    }
    return switch (values.type().kind()) {
      case BOOLEAN -> mix(BOOLEAN ^ (values.bool(index) ? 1 : 0));
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 -> integer(values.number(index));
      case UINT64 ->
          values.number(index) >= 0
              ? integer(values.number(index))
              : decimal(new BigDecimal(Long.toUnsignedString(values.number(index))));
      case FLOAT, DOUBLE -> real(values.real(index));
      case DECIMAL -> decimal(values.decimal(index));
      case STRING -> bytes(STRING, values.utf8(index));
      case DATE -> mix(DATE ^ values.number(index));
      case TIMESTAMP -> time(INSTANT, Boxing.instant(values, index));
      case TIMESTAMP_NTZ -> time(LOCAL_TIME, Boxing.instant(values, index));
      case LIST -> list(values.elements(), values.start(index), values.end(index));
    };
  }

  /** Hashes the bytes that remain in a buffer, and uses them up. */
  static long bytes(long seed, ByteBuffer bytes) {
    long hash = mix(seed ^ bytes.remaining());
    bytes.order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.remaining() >= Long.BYTES) {
      hash = mix(hash ^ bytes.getLong());
    }
    long tail = 0;
    while (bytes.hasRemaining()) {
      tail = (tail << 8) | Byte.toUnsignedLong(bytes.get());
    }
    return mix(hash ^ tail);
  }

  private static long integer(long value) {
    return mix(INTEGER ^ value);
  }

  private static long real(double value) {
    long whole = (long) value;
    return value < 0x1p63 && Double.compare(value, (double) whole) == 0
        ? integer(whole)
        : mix(REAL ^ Double.doubleToLongBits(value));
  }

  /** Hashes as an integer or a double where one of those has the same value. */
  private static long decimal(BigDecimal value) {
    BigDecimal bare = value.stripTrailingZeros();
    if (bare.scale() <= 0 && bare.toBigInteger().bitLength() < Long.SIZE) {
      return integer(bare.longValue());
    }
    double real = bare.doubleValue();
    return new BigDecimal(real).compareTo(bare) == 0
        ? real(real)
        : bytes(DIGITS ^ bare.scale(), ByteBuffer.wrap(bare.unscaledValue().toByteArray()));
  }

  private static long time(long seed, Instant time) {
    return mix(mix(seed ^ time.getEpochSecond()) ^ time.getNano());
  }

  private static long list(Values elements, int first, int end) {
    long hash = LIST;
    for (int i = first; i < end; i++) {
      hash = mix(mix(hash) ^ of(elements, i));
    }
    return hash;
  }
}

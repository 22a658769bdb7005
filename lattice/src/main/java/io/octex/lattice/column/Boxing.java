package io.octex.lattice.column;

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

  /** A timestamp without a zone is taken to be in UTC. */
  static Instant instant(Values values, int index) {
    long perSecond = values.type().ticksPerSecond();
    long ticks = values.number(index);
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, perSecond),
        Math.floorMod(ticks, perSecond) * (NANOS_PER_SECOND / perSecond));
  }
}

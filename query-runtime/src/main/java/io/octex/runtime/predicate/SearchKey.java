package io.octex.runtime.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.ColumnType;
import io.octex.runtime.column.Dictionary;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A value, ready to be looked up among the sorted values of a column in any segment. */
interface SearchKey {
  /** Compares the column's value of this rank with the key's. */
  int compareWith(Dictionary values, int rank);

  /** The first rank whose value is not below the key's. */
  default int first(Dictionary values) {
    return search(values, 0, 0);
  }

  /** The first rank whose value is above the key's. */
  default int end(Dictionary values, int first) {
    // More than one value is equal only if they are 0 and -0, or round to the same double.
    for (int rank = first; rank < first + 2; rank++) {
      if (rank == values.size() || compareWith(values, rank) > 0) {
        return rank;
      }
    }
    return search(values, first + 2, 1);
  }

  /** For a value that {@link Coercion#convert} gave for this type. */
  static SearchKey of(Object value, ColumnType type) {
    if (value instanceof String text) {
      ByteBuffer utf8 = ByteBuffer.wrap(text.getBytes(UTF_8));
      return (values, rank) -> values.compareText(rank, utf8);
    } else if (value instanceof Boolean truth) {
      return at(truth ? 1 : 0, true);
    } else if (value instanceof Instant time) {
      return ofTime(time, type);
    }
    Number number = (Number) value;
    if (type.isFloatingPoint() || number instanceof Double) {
      // Adding zero turns -0 into 0. Double.compare puts NaN last and equal to itself, as Spark
      // does.
      double real = number.doubleValue() + 0.0;
      return (values, rank) -> Double.compare(values.real(rank) + 0.0, real);
    } else if (!(number instanceof BigDecimal)
        && type.isInteger()
        && Dictionary.countsUnits(type)) {
      return at(number.longValue(), true);
    }
    BigDecimal exact = Coercion.exact(number);
    Coercion.checkDigits(type, List.of(exact));
    return Dictionary.countsUnits(type)
        ? at(exact.movePointRight(type.scale()))
        : (values, rank) -> values.decimal(rank).compareTo(exact);
  }

  /** Like Spark, it drops nanoseconds, unless the column has them. */
  private static SearchKey ofTime(Instant time, ColumnType type) {
    long seconds = time.getEpochSecond();
    int nanos = time.getNano();
    if (type.isTimestamp()) {
      long ticks = nanos / (1_000_000_000 / type.ticksPerSecond());
      return at(
          BigDecimal.valueOf(seconds).movePointRight(type.scale()).add(BigDecimal.valueOf(ticks)));
    }
    long day = ChronoUnit.DAYS.getDuration().toSeconds();
    return at(Math.floorDiv(seconds, day), seconds % day == 0 && nanos < 1000);
  }

  private static SearchKey at(BigDecimal units) {
    BigDecimal floor = units.setScale(0, RoundingMode.FLOOR);
    if (floor.precision() > 18 && floor.toBigInteger().bitLength() >= Long.SIZE) {
      return (values, rank) -> -floor.signum();
    }
    return at(floor.longValue(), floor.compareTo(units) == 0);
  }

  /** A key of exactly so many units or, if not {@code exactly}, between that and one unit more. */
  private static SearchKey at(long units, boolean exactly) {
    int tie = exactly ? 0 : -1;
    return (values, rank) ->
        values.units(rank) == units ? tie : Long.compare(values.units(rank), units);
  }

  /** The first rank from {@code low} whose comparison gives at least {@code least}. */
  private int search(Dictionary values, int low, int least) {
    int first = low;
    for (int end = values.size(); first < end; ) {
      int middle = (first + end) >>> 1;
      if (compareWith(values, middle) < least) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first;
  }
}

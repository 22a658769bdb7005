package io.octex.runtime.predicate;

import io.octex.lattice.column.ColumnType.Kind;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.ColumnPair;
import io.octex.runtime.column.SegmentColumns;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the comparison of two columns into a condition for each segment. */
final class PairConditions {
  private PairConditions() {}

  static Condition[] compare(
      ColumnPair pair, Operator operator, List<SegmentColumns> segments, ZoneId zone) {
    // A segment compares two columns once for all predicates, and does so in UTC.
    boolean needsZone =
        (pair.left().type().kind() == Kind.TIMESTAMP)
                != (pair.right().type().kind() == Kind.TIMESTAMP)
            && !zone.normalized().equals(ZoneOffset.UTC);
    if (!pair.isComparable() || needsZone) {
      throw new ValueException(
          ColumnConditions.describe(pair.left())
              + " and "
              + ColumnConditions.describe(pair.right())
              + ", which cannot be compared"
              + (pair.isComparable() ? " in a time zone other than UTC" : ""));
    }
    Coercion.checkDigits(pair.left().type(), pair.right().type());
    int[] bounds =
        IntStream.range(0, ColumnPair.RANKS)
            .filter(rank -> accepts(operator, rank))
            .flatMap(rank -> IntStream.of(rank, rank + 1))
            .toArray();
    return segments.stream()
        .map(segment -> Conditions.within(segment.compare(pair), bounds))
        .toArray(Condition[]::new);
  }

  private static boolean accepts(Operator operator, int rank) {
    return rank <= ColumnPair.ABOVE
        ? operator.accepts(rank - ColumnPair.EQUAL)
        : operator.nullSafe() && operator.equal() == (rank == ColumnPair.BOTH_NULL);
  }
}

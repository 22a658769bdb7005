package io.octex.lattice.filter;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positions that a filtered scan has to test: those of a column's postings, of the allowed set,
 * or else all. Every position that passes is among them once.
 *
 * @param test if not null, they are the postings within its bounds
 * @param allowed if not null, they are this set's
 */
public record Source(Condition.@Nullable Within test, @Nullable PositionSet allowed, int count) {
  public static final Source EMPTY = new Source(null, null, 0);

  /** The shortest source for a condition and a set, of which null allows all positions. */
  public static Source of(Condition condition, @Nullable PositionSet allowed, int positions) {
    if (condition.equals(Condition.NEVER)) {
      return EMPTY;
    }
    // Testing positions in their order is about twice as fast as by a list. But the queries of a
    // scan that share a column's postings pay for each entry, so those serve for longer.
    int most = positions / 2;
    Condition.Within test = condition.narrowest();
    if (test != null
        && test.count() <= positions - positions / 4
        && (allowed == null || test.count() <= allowed.count())) {
      return new Source(test, null, test.count());
    }
    return allowed != null && allowed.count() <= most
        ? new Source(null, allowed, allowed.count())
        : new Source(null, null, positions);
  }

  public IntStream stream() {
    return test == null && allowed == null ? IntStream.range(0, count) : IntStream.of(positions());
  }

  /** A new array of them. */
  int[] positions() {
    if (test == null) {
      return allowed == null ? IntStream.range(0, count).toArray() : allowed.listed().clone();
    }
    RankedColumn column = test.column();
    int[] bounds = test.bounds();
    int[] positions = new int[count];
    for (int range = 0, at = 0; range < bounds.length; range += 2) {
      int first = column.firstPosting(bounds[range]);
      int length = column.firstPosting(bounds[range + 1]) - first;
      System.arraycopy(column.postings(), first, positions, at, length);
      at += length;
    }
    return positions;
  }
}

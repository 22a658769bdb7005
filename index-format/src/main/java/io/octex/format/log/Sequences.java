package io.octex.format.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of the log's sequences, which start at 1. It is written as ranges, such as {@code 1-57,59}.
 */
public final class Sequences {
  public static final Sequences NONE = new Sequences(List.of());

  private record Range(long first, long last) {}

  /** Ascending, with a gap between any two. */
  private final List<Range> ranges;

  private Sequences(List<Range> unordered) {
    List<Range> joined = new ArrayList<>();
    for (Range next : unordered.stream().sorted(Comparator.comparingLong(Range::first)).toList()) {
      int end = joined.size() - 1;
      if (end >= 0 && next.first() <= joined.get(end).last() + 1) {
        Range open = joined.get(end);
        joined.set(end, new Range(open.first(), Math.max(open.last(), next.last())));
      } else if (next.first() <= next.last()) {
        joined.add(next);
      }
    }
    ranges = joined;
  }

  public static Sequences of(long sequence) {
    return new Sequences(List.of(new Range(sequence, sequence)));
  }

  public static Sequences upTo(long last) {
    return new Sequences(List.of(new Range(1, last)));
  }

  public static Sequences parse(String text) {
    return new Sequences(
        Arrays.stream(text.split(",", -1))
            .filter(range -> !range.isEmpty())
            .map(range -> range.split("-", 2))
            .map(ends -> new Range(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])))
            .toList());
  }

  public Sequences union(Sequences other) {
    return new Sequences(Stream.concat(ranges.stream(), other.ranges.stream()).toList());
  }

  public Sequences minus(Sequences other) {
    List<Range> left = new ArrayList<>();
    for (Range range : ranges) {
      long first = range.first();
      for (Range cut : other.ranges) {
        if (cut.last() >= first && cut.first() <= range.last()) {
          left.add(new Range(first, cut.first() - 1));
          first = cut.last() + 1;
        }
      }
      left.add(new Range(first, range.last()));
    }
    return new Sequences(left);
  }

  public boolean contains(long sequence) {
    for (Range range : ranges) {
      if (sequence <= range.last()) {
        return sequence >= range.first();
      }
    }
    return false;
  }

  /** Whether it holds this sequence and all below it. */
  public boolean containsUpTo(long sequence) {
    return !isEmpty() && ranges.get(0).first() == 1 && sequence <= ranges.get(0).last();
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  /** Zero if it is empty. */
  public long highest() {
    return isEmpty() ? 0 : ranges.get(ranges.size() - 1).last();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sequences that && ranges.equals(that.ranges);
  }

  @Override
  public int hashCode() {
    return ranges.hashCode();
  }

  @Override
  public String toString() {
    return ranges.stream()
        .map(range -> range.first() + (range.last() == range.first() ? "" : "-" + range.last()))
        .collect(Collectors.joining(","));
  }
}

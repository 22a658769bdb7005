package io.octex.runtime.predicate;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that an operand of IN stands for. */
final class ListValues {
  private ListValues() {}

  /**
   * The elements of a collection or an array, or else the value alone.
   *
   * @param earlier how many values the IN has so far
   */
  static Collection<?> of(@Nullable Object value, int earlier) {
    if (value instanceof Collection<?> collection) {
      checkCount((long) earlier + collection.size());
      return collection;
    } else if (value != null && value.getClass().isArray()) {
      checkCount((long) earlier + Array.getLength(value));
      return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    checkCount(earlier + 1L);
    return Collections.singletonList(value);
  }

  private static void checkCount(long count) {
    if (count > Predicate.MAX_LIST_VALUES) {
      throw new BadValue("IN takes at most " + Predicate.MAX_LIST_VALUES + " values");
    }
  }
}

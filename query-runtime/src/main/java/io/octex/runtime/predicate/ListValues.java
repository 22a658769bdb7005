package io.octex.runtime.predicate;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values that an operand of IN stands for: the elements of a collection or an array, or else
 * itself.
 */
final class ListValues {
  private ListValues() {}

  static int count(@Nullable Object value) {
    return value instanceof Collection<?> collection
        ? collection.size()
        : isArray(value) ? Array.getLength(value) : 1;
  }

  static Collection<?> of(@Nullable Object value) {
    if (isArray(value)) {
      return IntStream.range(0, count(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    return value instanceof Collection<?> collection
        ? collection
        : Collections.singletonList(value);
  }

  private static boolean isArray(@Nullable Object value) {
    return value != null && value.getClass().isArray();
  }
}

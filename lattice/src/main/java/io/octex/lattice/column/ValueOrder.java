package io.octex.lattice.column;

import java.nio.ByteBuffer;

/** The order of {@link Values#compare}. */
final class ValueOrder {
  private ValueOrder() {}

  static int compare(Values left, int i, Values right, int j) {
    if (left.isNull(i) || right.isNull(j)) {
      return Boolean.compare(right.isNull(j), left.isNull(i));
    }
    return switch (left.type().kind()) {
      case BOOLEAN -> Boolean.compare(left.bool(i), right.bool(j));
      case UINT64 -> Long.compareUnsigned(left.number(i), right.number(j));
      // Adding zero turns -0 into 0.
      case FLOAT, DOUBLE -> Double.compare(left.real(i) + 0.0, right.real(j) + 0.0);
      case DECIMAL -> left.decimal(i).compareTo(right.decimal(j));
      case STRING -> compareBytes(left.utf8(i), right.utf8(j));
      case LIST -> compareLists(left, i, right, j);
      default -> Long.compare(left.number(i), right.number(j));
    };
  }

  private static int compareBytes(ByteBuffer left, ByteBuffer right) {
    int at = left.mismatch(right);
    return at < 0 || at == Math.min(left.limit(), right.limit())
        ? Integer.compare(left.limit(), right.limit())
        : Byte.compareUnsigned(left.get(at), right.get(at));
  }

  private static int compareLists(Values left, int i, Values right, int j) {
    int a = left.start(i);
    int b = right.start(j);
    for (; a < left.end(i) && b < right.end(j); a++, b++) {
      int order = compare(left.elements(), a, right.elements(), b);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.end(i) - a, right.end(j) - b);
  }
}

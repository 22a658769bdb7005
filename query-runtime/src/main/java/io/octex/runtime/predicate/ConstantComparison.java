package io.octex.runtime.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.lattice.column.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares two values of which neither is a column's, as in {@code :mode = 'all'}. */
final class ConstantComparison {
  private ConstantComparison() {}

  /** Whether the comparison is true. */
  static boolean holds(
      @Nullable Object left, Operator operator, @Nullable Object right, ZoneId zone) {
    if (left == null || right == null) {
      return operator.nullSafe() && operator.equal() == (left == null && right == null);
    }
    return operator.accepts(compare(left, right, zone));
  }

  private static int compare(Object left, Object right, ZoneId zone) {
    Instant leftTime = Coercion.instant(left, ColumnType.TIMESTAMP, zone);
    Instant rightTime = Coercion.instant(right, ColumnType.TIMESTAMP, zone);
    Number leftNumber = Coercion.number(left);
    Number rightNumber = Coercion.number(right);
    if (left instanceof String a && right instanceof String b) {
      return Arrays.compareUnsigned(
          Coercion.wellFormed(a).getBytes(UTF_8), Coercion.wellFormed(b).getBytes(UTF_8));
    } else if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    } else if (leftTime != null && rightTime != null) {
      return leftTime.compareTo(rightTime);
    } else if (leftNumber == null || rightNumber == null) {
      throw new ValueException(
          Coercion.describe(left) + " and " + Coercion.describe(right) + " are of different types");
    } else if (leftNumber instanceof Double || rightNumber instanceof Double) {
      return Double.compare(leftNumber.doubleValue() + 0.0, rightNumber.doubleValue() + 0.0);
    }
    List<BigDecimal> both = List.of(Coercion.exact(leftNumber), Coercion.exact(rightNumber));
    Coercion.checkDigits(0, 0, both);
    return both.get(0).compareTo(both.get(1));
  }
}

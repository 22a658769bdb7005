package io.octex.runtime.predicate;

import java.util.Optional;

/**
 * A comparison, by which of a column's values it accepts: those below, at and above the other side.
 */
record Operator(boolean below, boolean equal, boolean above, boolean nullSafe) {
  static final Operator EQUAL = new Operator(false, true, false, false);
  static final Operator AT_LEAST = new Operator(false, true, true, false);
  static final Operator AT_MOST = new Operator(true, true, false, false);

  /** {@code <=>}, for which null equals null, and nothing is unknown. */
  static final Operator SAME = new Operator(false, true, false, true);

  static Optional<Operator> of(String symbol) {
    return Optional.ofNullable(
        switch (symbol) {
          case "=", "==" -> EQUAL;
          case "!=", "<>" -> EQUAL.negated();
          case ">=" -> AT_LEAST;
          case "<" -> AT_LEAST.negated();
          case "<=" -> AT_MOST;
          case ">" -> AT_MOST.negated();
          case "<=>" -> SAME;
          default -> null;
        });
  }

  /** Whether it holds of two values that compare so. */
  boolean accepts(int order) {
    return order < 0 ? below : order == 0 ? equal : above;
  }

  /** Is true where this one is false. */
  Operator negated() {
    return new Operator(!below, !equal, !above, nullSafe);
  }

  /** Says the same with its sides swapped. */
  Operator mirrored() {
    return new Operator(/* below= */ above, equal, /* above= */ below, nullSafe);
  }
}

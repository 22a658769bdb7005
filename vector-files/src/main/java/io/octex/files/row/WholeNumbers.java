package io.octex.files.row;

import io.octex.lattice.column.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Converts between floats and integers. Above all, it says when a float stands for exactly one
 * integer, and so can be an id.
 */
public final class WholeNumbers {
  private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]{1,100}");
  private static final Pattern FLOAT =
      Pattern.compile("[+-]?[0-9]{1,100}(\\.[0-9]{1,100})?([eE][+-]?[0-9]{1,2})?");

  private WholeNumbers() {}

  /** From this magnitude on, a float of so many bytes is the rounding of several integers. */
  static long limit(int floatBytes) {
    return switch (floatBytes) {
      case 2 -> 1L << 11;
      case 4 -> 1L << 24;
      default -> 1L << 53;
    };
  }

  public static boolean isNumber(String text) {
    return FLOAT.matcher(text).matches();
  }

  /** The integer that a program wrote as 7, 7.0 or 7e0. A float is taken to have been a double. */
  public static Optional<BigInteger> parse(String text) {
    if (INTEGER.matcher(text).matches()) {
      return Optional.of(new BigInteger(text));
    }
    return Optional.of(text)
        .filter(WholeNumbers::isNumber)
        .map(BigDecimal::new)
        .filter(number -> number.abs().compareTo(BigDecimal.valueOf(limit(Double.BYTES))) < 0)
        .flatMap(WholeNumbers::of);
  }

  /**
   * As {@link #parse}, for text that could be a string. It leaves out codes such as 003 and 12e3,
   * and 1.23E+11, which is how a spreadsheet rounds a long id.
   */
  public static Optional<BigInteger> parseInFull(String text) {
    Literal literal = new Literal(text);
    return literal.isPrefixed() || literal.isHexadecimal() || text.equals("-0")
        ? Optional.empty()
        : parse(text).filter(whole -> new BigDecimal(text).scale() >= 0);
  }

  static Optional<BigInteger> of(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0
        ? Optional.of(number.toBigInteger())
        : Optional.empty();
  }

  /** The double nearest to an unsigned 64-bit integer. */
  public static double unsignedToDouble(long bits) {
    // Keeping the lowest bit while halving keeps the rounding right.
    return bits >= 0 ? (double) bits : 2 * (double) ((bits >>> 1) | (bits & 1));
  }
}

package io.octex.files.value;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What is known of a column's type from some of its values or files.
 *
 * @param empty whether no value speaks for the type, since all are null or, for a list, all
 *     elements are
 * @param text whether the values were all read from text, and so can also be taken as strings
 */
public record InferredType(ColumnType type, boolean empty, boolean text) implements FoundType {
  /** An integer that a decimal can hold, without a plus sign or a leading zero. */
  static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,37}");

  /** Of a column that has only nulls and states no type. */
  public static final InferredType NOTHING = new InferredType(ColumnType.STRING, true, true);

  /** Of lists that have no elements but nulls. */
  public static final InferredType EMPTY_LISTS =
      new InferredType(ColumnType.list(ColumnType.STRING), true, false);

  public static InferredType of(ColumnType type) {
    return new InferredType(type, false, false);
  }

  static ColumnType typeOf(BigDecimal integer) {
    return integer.toBigInteger().bitLength() < Long.SIZE
        ? ColumnType.INT64
        : ColumnType.decimal(ColumnType.MAX_PRECISION, 0);
  }

  /** The same type, for values that were read from text. */
  InferredType written() {
    return new InferredType(type, empty, true);
  }

  /** The type for the values of both, if there is one. */
  public Optional<InferredType> join(InferredType other) {
    if (equals(other) || other.yieldsTo(this)) {
      return Optional.of(this);
    }
    if (yieldsTo(other)) {
      return Optional.of(other);
    }
    Optional<ColumnType> wider = widen(type, other.type);
    if (wider.isEmpty() && canBeString() && other.canBeString()) {
      wider = Optional.of(ColumnType.STRING);
    }
    return wider.map(joined -> new InferredType(joined, empty && other.empty, text && other.text));
  }

  /**
   * Whether the other type wins, because this one has no values. Writers give a column of nulls any
   * type at all, but empty lists yield only to other lists.
   */
  private boolean yieldsTo(InferredType other) {
    return equals(NOTHING)
        || (empty
            && !other.equals(NOTHING)
            && (type.kind() != Kind.LIST || other.type.kind() == Kind.LIST));
  }

  private boolean canBeString() {
    return text || type.kind() == Kind.STRING;
  }

  private static Optional<ColumnType> widen(ColumnType a, ColumnType b) {
    ColumnType left = a.element();
    ColumnType right = b.element();
    if (a.equals(b)) {
      return Optional.of(a);
    } else if (left != null && right != null) {
      return widen(left, right).filter(ColumnType::fitsInList).map(ColumnType::list);
    } else if (a.isTimestamp() && a.kind() == b.kind()) {
      return Optional.of(a.scale() > b.scale() ? a : b);
    } else if (!a.isNumber() || !b.isNumber()) {
      return Optional.empty();
    } else if (a.isFloatingPoint() || b.isFloatingPoint()) {
      // pandas turns integers into doubles in each file that has a null among them.
      return a.scale() + b.scale() > 0 ? Optional.empty() : Optional.of(ColumnType.DOUBLE);
    }
    boolean signed = !a.isUnsigned() || !b.isUnsigned();
    int bits = Math.max(bits(a, signed), bits(b, signed));
    if (a.isInteger() && b.isInteger() && bits <= Long.SIZE) {
      return Optional.of(ColumnType.integer(bits, signed));
    }
    int scale = Math.max(a.scale(), b.scale());
    return Optional.of(
        ColumnType.decimal(
            Math.min(ColumnType.MAX_PRECISION, scale + Math.max(wholeDigits(a), wholeDigits(b))),
            scale));
  }

  private static int bits(ColumnType type, boolean signed) {
    return signed && type.isUnsigned() ? 2 * type.bits() : type.bits();
  }

  private static int wholeDigits(ColumnType type) {
    return type.isInteger()
        ? BigInteger.ONE.shiftLeft(type.bits()).toString().length()
        : type.precision() - type.scale();
  }
}

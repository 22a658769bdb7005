package io.octex.files.row;

import io.octex.lattice.data.IdType;
import java.math.BigInteger;
import java.util.Optional;

/** What is known of a file's ids. */
public enum IdKind {
  POSITIONS(IdType.INT64, "no id column"),
  /** Integers of no declared type that all fit both int64 and uint64. */
  NATURAL(IdType.INT64, "integer ids"),
  SIGNED(IdType.INT64, "int64 ids"),
  UNSIGNED(IdType.UINT64, "uint64 ids"),
  STRING(IdType.STRING, "string ids");

  private final IdType type;
  private final String description;

  IdKind(IdType type, String description) {
    this.type = type;
    this.description = description;
  }

  /** Spark has no unsigned type, and keeps a uint64 in a decimal of 20 digits. */
  public static IdKind ofDecimal(int precision, int scale) {
    return precision == 20 && scale == 0 ? UNSIGNED : SIGNED;
  }

  /** The kind that can hold this integer; empty if it needs more than 64 bits. */
  public static Optional<IdKind> ofInteger(BigInteger id) {
    if (id.bitLength() < Long.SIZE) {
      return Optional.of(id.signum() < 0 ? SIGNED : NATURAL);
    }
    return id.bitLength() == Long.SIZE && id.signum() > 0
        ? Optional.of(UNSIGNED)
        : Optional.empty();
  }

  public IdType type() {
    return type;
  }

  /** The kind that holds the ids of both, if one does. */
  public Optional<IdKind> join(IdKind other) {
    if (this == other || absorbs(other)) {
      return Optional.of(this);
    }
    return other.absorbs(this) ? Optional.of(other) : Optional.empty();
  }

  private boolean absorbs(IdKind other) {
    return other == NATURAL && (this == SIGNED || this == UNSIGNED);
  }

  @Override
  public String toString() {
    return description;
  }
}

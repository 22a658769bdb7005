package io.octex.lattice.column;

import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column. Any value, and any element of a list, may be null.
 *
 * @param precision a decimal's digits; else 0
 * @param scale a decimal's digits after the point, or a timestamp's digits after the second, which
 *     are 6 or 9; else 0
 * @param element the type of a list's elements, which are strings or integers; else null
 */
public record ColumnType(Kind kind, int precision, int scale, @Nullable ColumnType element)
    implements Serializable {
  /** The types without their parameters. */
  public enum Kind {
    BOOLEAN,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    DATE,
    /** An instant. */
    TIMESTAMP,
    /** A date and time of day, in no time zone. */
    TIMESTAMP_NTZ,
    LIST
  }

  public static final int MAX_PRECISION = 38;

  public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
  public static final ColumnType INT8 = plain(Kind.INT8);
  public static final ColumnType INT16 = plain(Kind.INT16);
  public static final ColumnType INT32 = plain(Kind.INT32);
  public static final ColumnType INT64 = plain(Kind.INT64);
  public static final ColumnType UINT8 = plain(Kind.UINT8);
  public static final ColumnType UINT16 = plain(Kind.UINT16);
  public static final ColumnType UINT32 = plain(Kind.UINT32);
  public static final ColumnType UINT64 = plain(Kind.UINT64);
  public static final ColumnType FLOAT = plain(Kind.FLOAT);
  public static final ColumnType DOUBLE = plain(Kind.DOUBLE);
  public static final ColumnType STRING = plain(Kind.STRING);
  public static final ColumnType DATE = plain(Kind.DATE);

  /** In microseconds, as Spark's is. */
  public static final ColumnType TIMESTAMP = timestamp(true, false);

  /** In microseconds, as Spark's is. */
  public static final ColumnType TIMESTAMP_NTZ = timestamp(false, false);

  public ColumnType {
    boolean valid =
        switch (kind) {
          case DECIMAL -> isDecimal(precision, scale) && element == null;
          case TIMESTAMP, TIMESTAMP_NTZ ->
              precision == 0 && (scale == 6 || scale == 9) && element == null;
          case LIST -> precision == 0 && scale == 0 && element != null && element.fitsInList();
          default -> precision == 0 && scale == 0 && element == null;
        };
    if (!valid) {
      throw new IllegalArgumentException(
          "there is no column type " + name(kind, precision, scale, element));
    }
  }

  /** An integer of 8, 16, 32 or 64 bits. */
  public static ColumnType integer(int bits, boolean signed) {
    return plain(Kind.valueOf((signed ? "INT" : "UINT") + bits));
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale, null);
  }

  /** Whether {@link #decimal} takes these. */
  public static boolean isDecimal(int precision, int scale) {
    return precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision;
  }

  public static ColumnType timestamp(boolean zoned, boolean nanoseconds) {
    return new ColumnType(
        zoned ? Kind.TIMESTAMP : Kind.TIMESTAMP_NTZ, 0, nanoseconds ? 9 : 6, null);
  }

  public static ColumnType list(ColumnType element) {
    return new ColumnType(Kind.LIST, 0, 0, element);
  }

  /** The reverse of {@link #toString}. */
  public static ColumnType parse(String name) {
    return named(name)
        .orElseThrow(() -> new IllegalArgumentException("there is no column type " + name));
  }

  /** The type that {@link #toString} writes in this way, in any letter case. */
  public static Optional<ColumnType> named(String name) {
    return all().filter(type -> type.toString().equalsIgnoreCase(name)).findFirst();
  }

  public boolean isInteger() {
    return bits() > 0;
  }

  public boolean isUnsigned() {
    return kind == Kind.UINT8 || kind == Kind.UINT16 || kind == Kind.UINT32 || kind == Kind.UINT64;
  }

  public boolean isFloatingPoint() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloatingPoint() || kind == Kind.DECIMAL;
  }

  public boolean isTimestamp() {
    return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
  }

  /** Whether a list can have elements of this type. */
  public boolean fitsInList() {
    return kind == Kind.STRING || isInteger();
  }

  /** An integer's width; else 0. */
  public int bits() {
    return switch (kind) {
      case INT8, UINT8 -> 8;
      case INT16, UINT16 -> 16;
      case INT32, UINT32 -> 32;
      case INT64, UINT64 -> 64;
      default -> 0;
    };
  }

  /** The units of a timestamp in one second. */
  public long ticksPerSecond() {
    return scale == 9 ? 1_000_000_000 : 1_000_000;
  }

  /** Such as {@code int32}, {@code decimal(10,2)}, {@code timestamp(9)} or {@code list<string>}. */
  @Override
  public String toString() {
    return name(kind, precision, scale, element);
  }

  private static Stream<ColumnType> all() {
    return Stream.of(Kind.values())
        .flatMap(
            kind ->
                switch (kind) {
                  case DECIMAL ->
                      IntStream.rangeClosed(1, MAX_PRECISION)
                          .boxed()
                          .flatMap(
                              digits ->
                                  IntStream.rangeClosed(0, digits)
                                      .mapToObj(after -> decimal(digits, after)));
                  case TIMESTAMP, TIMESTAMP_NTZ ->
                      Stream.of(6, 9).map(digits -> new ColumnType(kind, 0, digits, null));
                  case LIST ->
                      Stream.of(STRING, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64)
                          .map(ColumnType::list);
                  default -> Stream.of(plain(kind));
                });
  }

  private static String name(Kind kind, int precision, int scale, @Nullable ColumnType element) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case DECIMAL -> name + "(" + precision + "," + scale + ")";
      case TIMESTAMP, TIMESTAMP_NTZ -> scale == 6 ? name : name + "(" + scale + ")";
      case LIST -> name + "<" + element + ">";
      default -> name;
    };
  }

  private static ColumnType plain(Kind kind) {
    return new ColumnType(kind, 0, 0, null);
  }
}

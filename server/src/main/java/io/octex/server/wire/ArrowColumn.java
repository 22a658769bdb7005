package io.octex.server.wire;

import io.jhdf.object.datatype.FloatingPoint;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.InvalidInputException;
import java.util.List;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a request's Arrow stream, of a type that a search can use.
 *
 * @param element the type of a list's values; null for any other column
 */
record ArrowColumn(String name, ArrowType type, @Nullable ArrowType element) {
  private static final int DECIMAL_BITS = 128;

  static ArrowColumn of(Field field) {
    String name = field.name();
    ArrowType type = typeOf(name, field);
    return switch (type.getTypeID()) {
      case List, LargeList, FixedSizeList ->
          new ArrowColumn(name, type, scalar(name, typeOf(name, field.children(0))));
      default -> new ArrowColumn(name, scalar(name, type), null);
    };
  }

  InvalidInputException mismatch(String wanted) {
    return new InvalidInputException(
        "column '"
            + name
            + "' must hold "
            + wanted
            + ", not "
            + type
            + (element == null ? "" : " of " + element));
  }

  private static ArrowType typeOf(String name, Field field) {
    InvalidInputException.check(
        field.dictionary() == null,
        "column '" + name + "' has a dictionary; send its plain values");
    return ArrowType.getTypeForField(field);
  }

  private static ArrowType scalar(String name, ArrowType type) {
    boolean known =
        switch (type.getTypeID()) {
          case Null, Bool, Int, FloatingPoint, Utf8, LargeUtf8, Timestamp -> true;
          case Decimal ->
              ((ArrowType.Decimal) type).getBitWidth() == DECIMAL_BITS
                  && Math.abs((long) ((ArrowType.Decimal) type).getScale())
                      <= ColumnType.MAX_PRECISION;
          case Date -> ((ArrowType.Date) type).getUnit() == DateUnit.DAY;
          default -> false;
        };
    InvalidInputException.check(
        known,
        "column '"
            + name
            + "' has type "
            + type
            + "; the types are bool, integers, floats, decimal128, string, large_string, date32, timestamp and lists of those");
    return type;
  }
}

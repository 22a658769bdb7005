package io.octex.builder.input;

import io.octex.builder.input.DatasetColumns.Typed;
import io.octex.builder.spark.SparkInternals.RawArray;
import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.files.value.BadValue;
import io.octex.files.value.RawValues;
import io.octex.lattice.column.ColumnType;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** A column of a {@code Dataset} that is stored with each id. */
record DatasetValue(ColumnType type) implements Serializable {
  private static final Map<DataType, ColumnType> PLAIN =
      Map.of(
          DataTypes.BooleanType, ColumnType.BOOLEAN,
          DataTypes.ByteType, ColumnType.INT8,
          DataTypes.ShortType, ColumnType.INT16,
          DataTypes.IntegerType, ColumnType.INT32,
          DataTypes.LongType, ColumnType.INT64,
          DataTypes.FloatType, ColumnType.FLOAT,
          DataTypes.DoubleType, ColumnType.DOUBLE,
          DataTypes.DateType, ColumnType.DATE,
          DataTypes.TimestampType, ColumnType.TIMESTAMP,
          DataTypes.TimestampNTZType, ColumnType.TIMESTAMP_NTZ);

  /** Nothing for a type that cannot be stored. */
  static Optional<ColumnType> typeOf(DataType type) {
    if (type instanceof StringType || type instanceof NullType) {
      return Optional.of(ColumnType.STRING);
    } else if (type instanceof ArrayType array) {
      return typeOf(array.elementType()).filter(ColumnType::fitsInList).map(ColumnType::list);
    } else if (type instanceof DecimalType decimal
        && ColumnType.isDecimal(decimal.precision(), decimal.scale())) {
      return Optional.of(ColumnType.decimal(decimal.precision(), decimal.scale()));
    }
    return Optional.ofNullable(PLAIN.get(type));
  }

  /** Casts integers to longs, also within lists. */
  Column select(Typed column) {
    ColumnType element = type.element();
    if (element != null && element.isInteger()) {
      return column.expression().cast(DataTypes.createArrayType(DataTypes.LongType));
    }
    return type.isInteger() ? column.expression().cast(DataTypes.LongType) : column.expression();
  }

  /** Reads a field that {@link #select} made. */
  @Nullable Object read(RawRow row, int field) {
    if (row.isNullAt(field)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(field);
      case FLOAT -> row.getFloat(field);
      case DOUBLE -> row.getDouble(field);
      case DECIMAL ->
          row.getDecimal(field, DataTypes.createDecimalType(type.precision(), type.scale()));
      case STRING -> ByteBuffer.wrap(row.getUtf8(field));
      case DATE -> LocalDate.ofEpochDay(row.getInt(field));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          RawValues.time(
              row.getLong(field), type.ticksPerSecond(), type.equals(ColumnType.TIMESTAMP));
      case LIST -> list(row.getArray(field));
      default -> row.getLong(field);
    };
  }

  private Object list(RawArray array) {
    boolean strings = ColumnType.STRING.equals(type.element());
    return BadValue.ofList(array.size())
        .orElseGet(
            () -> {
              List<@Nullable Object> elements = new ArrayList<>();
              for (int i = 0; i < array.size(); i++) {
                elements.add(
                    array.isNullAt(i)
                        ? null
                        : strings ? ByteBuffer.wrap(array.getUtf8(i)) : (Object) array.getLong(i));
              }
              return elements;
            });
  }
}

package io.octex.join;

import io.octex.builder.spark.SparkInternals;
import io.octex.files.hits.HitsLayout;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.InvalidInputException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The values of an index's columns as Spark holds them. An unsigned integer gets the next wider
 * type.
 */
final class SparkValues {
  private static final int NANOS_PER_MICRO = 1000;

  private SparkValues() {}

  static DataType type(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT8 -> DataTypes.ByteType;
      case INT16, UINT8 -> DataTypes.ShortType;
      case INT32, UINT16 -> DataTypes.IntegerType;
      case INT64, UINT32 -> DataTypes.LongType;
      case UINT64 -> type(HitsLayout.UINT64_AS_DECIMAL);
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case STRING -> DataTypes.StringType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
      case LIST -> DataTypes.createArrayType(type(Objects.requireNonNull(type.element())), true);
    };
  }

  /** One of a column's values, or of its lists' elements. */
  static @Nullable Object get(Column column, Values values, int index) {
    if (values.isNull(index)) {
      return null;
    }
    return switch (values.type().kind()) {
      case BOOLEAN, INT64, UINT32, FLOAT, DOUBLE -> values.get(index);
      case INT8 -> (byte) values.number(index);
      case INT16, UINT8 -> (short) values.number(index);
      case INT32, UINT16, DATE -> (int) values.number(index);
      case UINT64 ->
          SparkInternals.decimal(new BigDecimal(Long.toUnsignedString(values.number(index))));
      case DECIMAL -> SparkInternals.decimal(values.decimal(index));
      case STRING -> SparkInternals.string(bytes(values.utf8(index)));
      case TIMESTAMP, TIMESTAMP_NTZ -> micros(column, values, index);
      case LIST ->
          SparkInternals.array(
              values.end(index) - values.start(index),
              i -> get(column, values.elements(), values.start(index) + i));
    };
  }

  private static byte[] bytes(ByteBuffer text) {
    byte[] bytes = new byte[text.remaining()];
    text.get(bytes);
    return bytes;
  }

  private static long micros(Column column, Values values, int index) {
    long ticks = values.number(index);
    if (values.type().ticksPerSecond() == ColumnType.TIMESTAMP.ticksPerSecond()) {
      return ticks;
    }
    if (ticks % NANOS_PER_MICRO != 0) {
      throw new InvalidInputException(
          "the column '"
              + column.name()
              + "' holds "
              + values.get(index)
              + ", but Spark's timestamps end at microseconds; select it in a join that writes files");
    }
    return ticks / NANOS_PER_MICRO;
  }
}

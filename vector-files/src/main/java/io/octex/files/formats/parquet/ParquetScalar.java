package io.octex.files.formats.parquet;

import io.octex.files.value.BadValue;
import io.octex.files.value.RawValues;
import io.octex.lattice.column.ColumnType;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** How to read one value of a Parquet leaf, for a column that is stored with each id. */
record ParquetScalar(ColumnType type, Decoder decoder) implements Serializable {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  interface Decoder extends Serializable {
    Object read(ValuesReader reader);
  }

  /** Nothing for a type that cannot be stored. */
  static Optional<ParquetScalar> of(PrimitiveType stored) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    if (annotation instanceof StringLogicalTypeAnnotation
        || annotation instanceof EnumLogicalTypeAnnotation
        || annotation instanceof JsonLogicalTypeAnnotation) {
      return some(ColumnType.STRING, reader -> reader.readBytes().toByteBuffer());
    } else if (annotation instanceof UUIDLogicalTypeAnnotation) {
      return some(ColumnType.STRING, reader -> RawValues.uuid(reader.readBytes().getBytes()));
    } else if (annotation instanceof DateLogicalTypeAnnotation) {
      return some(ColumnType.DATE, reader -> LocalDate.ofEpochDay(reader.readInteger()));
    } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      return timestamp(timestamp.getUnit(), timestamp.isAdjustedToUTC());
    } else if (stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      return some(ColumnType.TIMESTAMP, reader -> int96(reader.readBytes()));
    } else if (stored.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
      return some(ColumnType.BOOLEAN, ValuesReader::readBoolean);
    }
    return ParquetNumber.of(stored).flatMap(number -> number(number, annotation));
  }

  /**
   * For a file whose early dates are in the Julian calendar and in the local time of a zone that it
   * may not name.
   */
  ParquetScalar refusingEarlyTimes() {
    return new ParquetScalar(
        type,
        reader -> {
          Object value = decoder.read(reader);
          boolean early =
              (value instanceof LocalDate date && date.getYear() < 1583)
                  || (value instanceof Instant time
                      && time.atOffset(ZoneOffset.UTC).getYear() < 1900);
          return early
              ? new BadValue(
                  "holds an early date in Spark's legacy calendar; read the files as a Spark table")
              : value;
        });
  }

  private static Optional<ParquetScalar> timestamp(
      LogicalTypeAnnotation.TimeUnit unit, boolean zoned) {
    long perSecond =
        switch (unit) {
          case MILLIS -> 1_000;
          case MICROS -> 1_000_000;
          case NANOS -> 1_000_000_000;
        };
    return some(
        ColumnType.timestamp(zoned, unit == LogicalTypeAnnotation.TimeUnit.NANOS),
        reader -> RawValues.time(reader.readLong(), perSecond, zoned));
  }

  private static Optional<ParquetScalar> number(
      ParquetNumber number, @Nullable LogicalTypeAnnotation annotation) {
    if (annotation instanceof DecimalLogicalTypeAnnotation) {
      return ColumnType.isDecimal(number.precision(), number.scale())
          ? some(ColumnType.decimal(number.precision(), number.scale()), number::readDecimal)
          : Optional.empty();
    }
    ColumnType integer =
        annotation instanceof IntLogicalTypeAnnotation stated
            ? ColumnType.integer(stated.getBitWidth(), stated.isSigned())
            : number.stored() == ParquetNumber.Stored.INT32 ? ColumnType.INT32 : ColumnType.INT64;
    return switch (number.stored()) {
      case FLOAT16, FLOAT32 -> some(ColumnType.FLOAT, reader -> (float) number.read(reader));
      case FLOAT64 -> some(ColumnType.DOUBLE, number::read);
      case UINT64 -> some(integer, reader -> RawValues.unsigned(reader.readLong()));
      default -> some(integer, number::readLong);
    };
  }

  /** Spark's and Hive's timestamp: the nanoseconds of the day, and the Julian day. */
  private static Instant int96(Binary value) {
    ByteBuffer halves = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = halves.getLong();
    return Instant.EPOCH
        .plus(Duration.ofDays(halves.getInt() - JULIAN_DAY_OF_1970))
        .plusNanos(nanos);
  }

  private static Optional<ParquetScalar> some(ColumnType type, Decoder decoder) {
    return Optional.of(new ParquetScalar(type, decoder));
  }
}

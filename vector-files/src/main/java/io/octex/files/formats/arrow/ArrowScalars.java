package io.octex.files.formats.arrow;

import io.octex.files.value.BadValue;
import io.octex.files.value.InferredType;
import io.octex.files.value.RawValues;
import io.octex.lattice.column.ColumnType;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The types and single values of Arrow columns that are stored with each id. */
final class ArrowScalars {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private ArrowScalars() {}

  /** Nothing for a column whose values cannot be stored. */
  static Optional<InferredType> typeOf(Field field) {
    if (field.getType() instanceof ArrowType.Null) {
      return Optional.of(InferredType.NOTHING);
    }
    if (!ArrowLists.isList(field)) {
      return Optional.ofNullable(scalarType(field)).map(InferredType::of);
    }
    return typeOf(ArrowLists.element(field))
        .filter(element -> element.type().fitsInList())
        .map(
            element ->
                element.empty()
                    ? InferredType.EMPTY_LISTS
                    : InferredType.of(ColumnType.list(element.type())));
  }

  /** Reads a value that is not null. */
  static Object read(FieldVector values, int index) {
    if (values instanceof BaseIntVector integers) {
      long value = integers.getValueAsLong(index);
      return values instanceof UInt8Vector ? RawValues.unsigned(value) : value;
    } else if (values instanceof VariableWidthFieldVector strings) {
      // The length comes first, so that a corrupt one is never allocated.
      return BadValue.ofString(strings.getValueLength(index))
          .orElseGet(() -> ByteBuffer.wrap(strings.get(index)));
    } else if (values instanceof FloatingPointVector floats) {
      double value = floats.getValueAsDouble(index);
      return values instanceof Float8Vector ? (Object) value : (Object) (float) value;
    } else if (values instanceof TimeStampVector times) {
      ArrowType.Timestamp type = (ArrowType.Timestamp) values.getField().getType();
      return RawValues.time(times.get(index), perSecond(type.getUnit()), isZoned(type));
    } else if (values instanceof DateDayVector dates) {
      return LocalDate.ofEpochDay(dates.get(index));
    } else if (values instanceof DateMilliVector dates) {
      return LocalDate.ofEpochDay(Math.floorDiv(dates.get(index), MILLIS_PER_DAY));
    } else if (values instanceof FixedSizeBinaryVector uuids) {
      return RawValues.uuid(uuids.get(index));
    }
    return values.getObject(index); // A Boolean or a BigDecimal.
  }

  private static @Nullable ColumnType scalarType(Field field) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Int integer) {
      return ColumnType.integer(integer.getBitWidth(), integer.getIsSigned());
    } else if (type instanceof ArrowType.FloatingPoint real) {
      return ArrowIds.bytes(real) == Double.BYTES ? ColumnType.DOUBLE : ColumnType.FLOAT;
    } else if (type instanceof ArrowType.Decimal decimal) {
      return ColumnType.isDecimal(decimal.getPrecision(), decimal.getScale())
          ? ColumnType.decimal(decimal.getPrecision(), decimal.getScale())
          : null;
    } else if (type instanceof ArrowType.Timestamp timestamp) {
      return ColumnType.timestamp(isZoned(timestamp), timestamp.getUnit() == TimeUnit.NANOSECOND);
    } else if (type instanceof ArrowType.Date) {
      return ColumnType.DATE;
    } else if (type instanceof ArrowType.Bool) {
      return ColumnType.BOOLEAN;
    }
    return ArrowIds.kindOf(field).isPresent() ? ColumnType.STRING : null;
  }

  private static boolean isZoned(ArrowType.Timestamp type) {
    return type.getTimezone() != null && !type.getTimezone().isEmpty();
  }

  private static long perSecond(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> 1;
      case MILLISECOND -> 1_000;
      case MICROSECOND -> 1_000_000;
      case NANOSECOND -> 1_000_000_000;
    };
  }
}

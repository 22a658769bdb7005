package io.octex.files.formats.arrow;

import io.octex.files.row.IdKind;
import io.octex.files.row.RowId;
import io.octex.files.value.RawValues;
import io.octex.lattice.data.IdType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Arrow columns with one number, string or UUID a row. */
final class ArrowIds {
  private ArrowIds() {}

  /** Nothing if the column cannot hold ids. */
  static Optional<IdKind> kindOf(Field field) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Int integer) {
      boolean unsigned = !integer.getIsSigned() && integer.getBitWidth() == Long.SIZE;
      return Optional.of(unsigned ? IdKind.UNSIGNED : IdKind.SIGNED);
    }
    if (type instanceof ArrowType.Decimal decimal) {
      return Optional.of(IdKind.ofDecimal(decimal.getPrecision(), decimal.getScale()));
    }
    if (type instanceof ArrowType.FloatingPoint) {
      return Optional.of(IdKind.SIGNED);
    }
    boolean uuid =
        type instanceof ArrowType.FixedSizeBinary
            && "arrow.uuid"
                .equals(
                    field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME));
    return uuid || ArrowFields.isString(field) ? Optional.of(IdKind.STRING) : Optional.empty();
  }

  static int bytes(ArrowType.FloatingPoint type) {
    return switch (type.getPrecision()) {
      case HALF -> 2;
      case SINGLE -> 4;
      case DOUBLE -> 8;
    };
  }

  /** Reads a value that is not null. */
  static void read(FieldVector ids, int index, IdType type, RowId id) {
    if (ids instanceof BaseIntVector integers) {
      id.set(integers.getValueAsLong(index));
    } else if (ids instanceof FloatingPointVector floats) {
      id.setFloat(
          floats.getValueAsDouble(index),
          bytes((ArrowType.FloatingPoint) ids.getField().getType()));
    } else if (ids instanceof FixedSizeBinaryVector uuids) {
      id.set(RawValues.uuid(uuids.get(index)));
    } else if (ids instanceof VariableWidthFieldVector strings) {
      // The length comes first, so that a corrupt one is never allocated.
      if (id.allowsLength(strings.getValueLength(index))) {
        id.setUtf8(ByteBuffer.wrap(strings.get(index)));
      }
    } else {
      id.set((BigDecimal) ids.getObject(index), type);
    }
  }
}

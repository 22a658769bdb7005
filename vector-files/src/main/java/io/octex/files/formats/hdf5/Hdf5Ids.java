package io.octex.files.formats.hdf5;

import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;

/** An HDF5 dataset of shape (rows) or (rows, 1) that holds an id for each vector. */
final class Hdf5Ids {
  private Hdf5Ids() {}

  static boolean isString(DataType type) {
    return type instanceof StringData
        || (type instanceof VariableLength variable && variable.isVariableLengthString());
  }

  static IdKind kindOf(Dataset ids) {
    DataType type = ids.getDataType();
    if (type instanceof FixedPoint integer && !integer.isSigned() && type.getSize() == Long.BYTES) {
      return IdKind.UNSIGNED;
    }
    return isString(type) ? IdKind.STRING : IdKind.SIGNED;
  }

  static void read(Object id, DataType type, Row row) {
    if (id instanceof String text) {
      if (Hdf5Entries.isUndecoded(text)) {
        row.id().reject("the id is not in its dataset's encoding; save the ids as UTF-8 strings");
      } else {
        row.id().set(text);
      }
    } else if (type instanceof FixedPoint) {
      row.id().set(((Number) id).longValue());
    } else {
      row.id().setFloat(((Number) id).doubleValue(), type.getSize());
    }
  }
}

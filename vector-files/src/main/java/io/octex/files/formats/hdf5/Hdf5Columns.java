package io.octex.files.formats.hdf5;

import io.jhdf.api.Dataset;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.octex.files.value.BadValue;
import io.octex.files.value.InferredType;
import io.octex.lattice.column.ColumnType;
import java.util.Optional;
import java.util.Set;

/** The HDF5 datasets that are stored with each id. They have no nulls. */
final class Hdf5Columns {
  /** h5py writes booleans as an enumeration of these. */
  private static final Set<String> BOOLEANS = Set.of("FALSE", "TRUE");

  private Hdf5Columns() {}

  /** Nothing for a dataset that cannot be stored. */
  static Optional<InferredType> typeOf(Dataset dataset) {
    long[] shape = dataset.getDimensionsAsLong();
    DataType type = dataset.getDataType();
    if (shape.length != 1 && (shape.length != 2 || shape[1] != 1)) {
      return Optional.empty();
    } else if (Hdf5Ids.isString(type)) {
      return Optional.of(InferredType.of(ColumnType.STRING));
    } else if (type instanceof EnumDataType names) {
      return Optional.of(
          InferredType.of(
              Set.copyOf(names.getEnumMapping().values()).equals(BOOLEANS)
                  ? ColumnType.BOOLEAN
                  : ColumnType.STRING));
    }
    return Hdf5Format.elementOf(type)
        .map(
            number ->
                InferredType.of(
                    type instanceof FixedPoint integer
                        ? ColumnType.integer(Byte.SIZE * type.getSize(), integer.isSigned())
                        : type.getSize() == Double.BYTES ? ColumnType.DOUBLE : ColumnType.FLOAT));
  }

  static Hdf5Entries.Decoder decoder(int number) {
    return (entry, type, row) -> row.setColumn(number, valueOf(entry));
  }

  private static Object valueOf(Object entry) {
    if (entry instanceof String text && Hdf5Entries.isUndecoded(text)) {
      return new BadValue(
          "holds text that is not in its dataset's encoding; save it as UTF-8 strings");
    }
    return entry instanceof Byte || entry instanceof Short || entry instanceof Integer
        ? (Object) ((Number) entry).longValue()
        : entry;
  }
}

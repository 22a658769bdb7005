package io.octex.builder.input;

import static org.apache.spark.sql.functions.unwrap_udt;

import io.octex.builder.input.DatasetColumns.Typed;
import io.octex.builder.spark.SparkInternals.RawArray;
import io.octex.builder.spark.SparkInternals.RawRow;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.row.RowId;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * Decodes the rows that {@link #select} makes, an id, a vector and the columns to store, with the
 * checks that a file's rows get.
 */
record DatasetRow(DataType id, DataType vector, List<DatasetValue> values) implements Serializable {
  private static final int ID = 0;
  private static final int VECTOR = 1;
  private static final int FIRST_VALUE = 2;
  private static final int ML_TYPE = 0;
  private static final int ML_SIZE = 1;
  private static final int ML_INDICES = 2;
  private static final int ML_VALUES = 3;
  private static final int ML_FIELDS = 4;
  private static final byte SPARSE = 0;

  static DatasetRow of(Typed id, Typed vector, List<Typed> values) {
    return new DatasetRow(
        id.type(),
        vector.type(),
        values.stream()
            .map(value -> new DatasetValue(DatasetValue.typeOf(value.type()).orElseThrow()))
            .toList());
  }

  /** Casts integer ids to longs, and arrays of anything but floats to arrays of doubles. */
  Column[] select(Typed id, Typed vector, List<Typed> columns) {
    boolean integer =
        !(id.type() instanceof StringType
            || id.type() instanceof DecimalType
            || id.type() instanceof FloatType
            || id.type() instanceof DoubleType);
    Column numbers = vector.expression();
    if (vector.type() instanceof UserDefinedType<?>) {
      numbers = unwrap_udt(numbers);
    } else if (vector.type() instanceof ArrayType && !holdsFloats(vector.type())) {
      numbers = numbers.cast(DataTypes.createArrayType(DataTypes.DoubleType));
    }
    return Stream.concat(
            Stream.of(
                integer ? id.expression().cast(DataTypes.LongType) : id.expression(), numbers),
            IntStream.range(0, values.size()).mapToObj(i -> values.get(i).select(columns.get(i))))
        .toArray(Column[]::new);
  }

  IdType idType() {
    if (id instanceof DecimalType decimal) {
      return IdKind.ofDecimal(decimal.precision(), decimal.scale()).type();
    }
    return id instanceof StringType ? IdType.STRING : IdType.INT64;
  }

  /** Overwrites {@code row}. {@code indices} is scratch space for a sparse vector's indices. */
  void read(RawRow source, Row row, Row indices) throws IOException {
    row.clear();
    readId(source, row.id());
    for (int i = 0; i < values.size(); i++) {
      row.setColumn(i, values.get(i).read(source, FIRST_VALUE + i));
    }
    if (source.isNullAt(VECTOR)) {
      row.rejectNull();
    } else if (vector instanceof StringType) {
      row.addText(source.getString(VECTOR));
    } else if (vector instanceof ArrayType) {
      readNumbers(source.getArray(VECTOR), holdsFloats(vector), row);
    } else {
      readMlVector(source.getStruct(VECTOR, ML_FIELDS), row, indices);
    }
  }

  void readId(RawRow source, RowId target) {
    if (source.isNullAt(ID)) {
      target.rejectNull();
    } else if (id instanceof StringType) {
      target.setUtf8(ByteBuffer.wrap(source.getUtf8(ID)));
    } else if (id instanceof DecimalType decimal) {
      target.set(source.getDecimal(ID, decimal), idType());
    } else if (id instanceof FloatType) {
      target.setFloat(source.getFloat(ID), Float.BYTES);
    } else if (id instanceof DoubleType) {
      target.setFloat(source.getDouble(ID), Double.BYTES);
    } else {
      target.set(source.getLong(ID));
    }
  }

  private static void readMlVector(RawRow struct, Row row, Row indices) {
    if (struct.isNullAt(ML_TYPE) || struct.isNullAt(ML_VALUES)) {
      row.rejectNull();
      return;
    }
    readNumbers(struct.getArray(ML_VALUES), false, row);
    if (struct.getByte(ML_TYPE) != SPARSE) {
      return;
    }
    if (struct.isNullAt(ML_SIZE) || struct.isNullAt(ML_INDICES)) {
      row.rejectNull();
      return;
    }
    RawArray places = struct.getArray(ML_INDICES);
    indices.clear();
    for (int i = 0; i < places.size(); i++) {
      indices.add(places.isNullAt(i) ? -1 : places.getInt(i));
    }
    row.expandSparse(struct.getInt(ML_SIZE), indices);
  }

  private static void readNumbers(RawArray numbers, boolean floats, Row row) {
    for (int i = 0; i < numbers.size(); i++) {
      if (numbers.isNullAt(i)) {
        row.addOther("null");
      } else {
        row.add(floats ? numbers.getFloat(i) : numbers.getDouble(i));
      }
    }
  }

  private static boolean holdsFloats(DataType type) {
    return type instanceof ArrayType array && array.elementType() instanceof FloatType;
  }
}

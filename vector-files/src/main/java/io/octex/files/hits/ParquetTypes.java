package io.octex.files.hits;

import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives each type of column its Parquet type, and writes values as that type. */
final class ParquetTypes {
  private static final int LONG_DIGITS = 18;
  private static final int DECIMAL_BYTES = 16;

  private ParquetTypes() {}

  static Type field(String name, ColumnType type, Repetition repetition) {
    if (type.element() != null) {
      return Types.list(repetition)
          .element(field("element", type.element(), Repetition.OPTIONAL))
          .named(name);
    }
    PrimitiveTypeName primitive = primitive(type);
    return Types.primitive(primitive, repetition)
        .length(primitive == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? DECIMAL_BYTES : 0)
        .as(annotation(type))
        .named(name);
  }

  /** Writes a value as a field, which a null leaves out. */
  static void writeField(RecordConsumer row, String name, int field, Values values, int index) {
    if (!values.isNull(index)) {
      row.startField(name, field);
      write(row, values, index);
      row.endField(name, field);
    }
  }

  /** Writes the values from {@code first} up to {@code end} as a list. */
  static void writeList(RecordConsumer row, Values values, int first, int end) {
    writeList(row, end - first, i -> writeField(row, "element", 0, values, first + i));
  }

  /** Writes a list, with the field of each element left to the caller. */
  static void writeList(RecordConsumer row, int size, IntConsumer element) {
    row.startGroup();
    // Parquet forbids a field without values: an empty list leaves the field out.
    if (size > 0) {
      row.startField("list", 0);
      for (int i = 0; i < size; i++) {
        row.startGroup();
        element.accept(i);
        row.endGroup();
      }
      row.endField("list", 0);
    }
    row.endGroup();
  }

  static void writeDecimal(RecordConsumer row, ColumnType type, BigInteger unscaled) {
    if (type.precision() <= LONG_DIGITS) {
      row.addLong(unscaled.longValue());
    } else {
      ByteBuffer bytes = ByteBuffer.allocate(DECIMAL_BYTES);
      bytes.putLong(unscaled.shiftRight(Long.SIZE).longValue()).putLong(unscaled.longValue());
      row.addBinary(Binary.fromConstantByteArray(bytes.array()));
    }
  }

  private static void write(RecordConsumer row, Values values, int index) {
    switch (values.type().kind()) {
      case BOOLEAN -> row.addBoolean(values.bool(index));
      case INT8, INT16, INT32, UINT8, UINT16, UINT32, DATE ->
          row.addInteger((int) values.number(index));
      case INT64, UINT64, TIMESTAMP, TIMESTAMP_NTZ -> row.addLong(values.number(index));
      case FLOAT -> row.addFloat((float) values.real(index));
      case DOUBLE -> row.addDouble(values.real(index));
      case DECIMAL -> writeDecimal(row, values.type(), values.decimal(index).unscaledValue());
      case STRING -> row.addBinary(Binary.fromReusedByteBuffer(values.utf8(index)));
      case LIST -> writeList(row, values.elements(), values.start(index), values.end(index));
    }
  }

  private static PrimitiveTypeName primitive(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case INT8, INT16, INT32, UINT8, UINT16, UINT32, DATE -> PrimitiveTypeName.INT32;
      case INT64, UINT64, TIMESTAMP, TIMESTAMP_NTZ -> PrimitiveTypeName.INT64;
      case FLOAT -> PrimitiveTypeName.FLOAT;
      case DOUBLE -> PrimitiveTypeName.DOUBLE;
      case DECIMAL ->
          type.precision() <= LONG_DIGITS
              ? PrimitiveTypeName.INT64
              : PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      case STRING -> PrimitiveTypeName.BINARY;
      case LIST -> throw new IllegalArgumentException("a list is not primitive");
    };
  }

  private static @Nullable LogicalTypeAnnotation annotation(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN, INT32, INT64, FLOAT, DOUBLE, LIST -> null;
      case INT8, INT16, UINT8, UINT16, UINT32, UINT64 ->
          LogicalTypeAnnotation.intType(type.bits(), !type.isUnsigned());
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case STRING -> LogicalTypeAnnotation.stringType();
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIMESTAMP, TIMESTAMP_NTZ ->
          LogicalTypeAnnotation.timestampType(
              type.kind() == ColumnType.Kind.TIMESTAMP,
              type.scale() == 9 ? TimeUnit.NANOS : TimeUnit.MICROS);
    };
  }
}

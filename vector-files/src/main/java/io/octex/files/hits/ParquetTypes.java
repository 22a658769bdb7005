package io.octex.files.hits;

import io.octex.lattice.column.ColumnType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives each type of column its Parquet type. */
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

package io.octex.format.tables;

import io.octex.lattice.data.IdType;
import io.octex.lattice.model.ElementType;
import java.util.List;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The Arrow columns that index files use. None of them holds nulls. */
final class Fields {
  static final ArrowType INT8 = new ArrowType.Int(8, true);
  static final ArrowType UINT8 = new ArrowType.Int(8, false);
  static final ArrowType INT32 = new ArrowType.Int(32, true);
  static final ArrowType INT64 = new ArrowType.Int(64, true);
  static final ArrowType UINT64 = new ArrowType.Int(64, false);
  static final ArrowType FLOAT32 = new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);

  private Fields() {}

  static Field plain(String name, ArrowType type) {
    return Field.notNullable(name, type);
  }

  static Field fixedList(String name, ArrowType item, int length) {
    return parent(name, new ArrowType.FixedSizeList(length), item);
  }

  static Field list(String name, ArrowType item) {
    return parent(name, ArrowType.LargeList.INSTANCE, item);
  }

  static ArrowType of(IdType type) {
    return switch (type) {
      case INT64 -> INT64;
      case UINT64 -> UINT64;
      case STRING -> ArrowType.LargeUtf8.INSTANCE;
    };
  }

  static ArrowType of(ElementType type) {
    return switch (type) {
      case UINT8 -> UINT8;
      case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
      case FLOAT32 -> FLOAT32;
    };
  }

  private static Field parent(String name, ArrowType type, ArrowType item) {
    return new Field(name, FieldType.notNullable(type), List.of(plain("item", item)));
  }
}

package io.octex.files.formats.arrow;

import io.octex.files.column.InputColumn;
import io.octex.files.column.InputColumn.Kind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns of an Arrow schema, with structs replaced by their fields. */
final class ArrowFields {
  private ArrowFields() {}

  static List<InputColumn> columns(Schema schema) {
    return columns(schema.getFields(), List.of()).toList();
  }

  static Field find(Schema schema, List<String> path) {
    Field field = schema.findField(path.get(0));
    for (String name : path.subList(1, path.size())) {
      field = Schema.findField(field.getChildren(), name);
    }
    return field;
  }

  static boolean isString(Field field) {
    return switch (field.getType().getTypeID()) {
      case Utf8, LargeUtf8, Utf8View -> true;
      default -> false;
    };
  }

  private static Stream<InputColumn> columns(List<Field> fields, List<String> parent) {
    return fields.stream()
        .flatMap(
            field -> {
              List<String> path =
                  Stream.concat(parent.stream(), Stream.of(String.valueOf(field.getName())))
                      .toList();
              return field.getType() instanceof ArrowType.Struct && field.getDictionary() == null
                  ? columns(field.getChildren(), path)
                  : Stream.of(
                      new InputColumn(path, kindOf(field), typeName(field), isString(field)));
            });
  }

  private static Kind kindOf(Field field) {
    if (ArrowIds.kindOf(field).isEmpty()) {
      return ArrowLists.kindOf(field);
    }
    ArrowType type = field.getType();
    return type instanceof ArrowType.FloatingPoint
            || (type instanceof ArrowType.Decimal decimal && decimal.getScale() != 0)
        ? Kind.FLOAT
        : Kind.INTEGER_OR_STRING;
  }

  private static String typeName(Field field) {
    ArrowType type = field.getType();
    if (ArrowLists.isList(field)) {
      return "list of " + typeName(ArrowLists.element(field));
    }
    if (type instanceof ArrowType.Int integer) {
      return (integer.getIsSigned() ? "int" : "uint") + integer.getBitWidth();
    }
    if (type instanceof ArrowType.FloatingPoint real) {
      return "float" + Byte.SIZE * ArrowIds.bytes(real);
    }
    return isString(field) ? "string" : type.getTypeID().name().toLowerCase(Locale.ROOT);
  }
}

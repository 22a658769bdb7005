package io.octex.files.formats.parquet;

import io.octex.files.column.InputColumn;
import io.octex.files.column.InputColumn.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * A field of a Parquet schema, with its path from the root.
 *
 * @param repetitionLevel how many of the fields on the path are repeated
 * @param presentLevel how many of them are not required
 */
record ParquetNode(Type type, List<String> path, int repetitionLevel, int presentLevel) {
  static ParquetNode root(MessageType schema) {
    return new ParquetNode(schema, List.of(), 0, 0);
  }

  /** Empty for a primitive. */
  List<ParquetNode> children() {
    return type instanceof GroupType group
        ? group.getFields().stream().map(this::child).toList()
        : List.of();
  }

  Optional<ParquetNode> onlyChild() {
    List<ParquetNode> children = children();
    return children.size() == 1 ? Optional.of(children.get(0)) : Optional.empty();
  }

  /** The columns within this struct, with other structs replaced by theirs. */
  List<ParquetNode> columns() {
    return children().stream()
        .flatMap(child -> child.isStruct() ? child.columns().stream() : Stream.of(child))
        .toList();
  }

  /** Whether this holds one value a row. */
  boolean isScalar() {
    return type.isPrimitive() && repetitionLevel == 0;
  }

  boolean isAnnotatedList() {
    return type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation;
  }

  /** Only for a primitive. */
  ParquetLeaf leaf() {
    PrimitiveType primitive = type.asPrimitiveType();
    return new ParquetLeaf(
        path,
        primitive.getPrimitiveTypeName(),
        primitive.getTypeLength(),
        repetitionLevel,
        presentLevel);
  }

  Optional<ParquetNumber> number() {
    return type.isPrimitive() ? ParquetNumber.of(type.asPrimitiveType()) : Optional.empty();
  }

  Optional<ParquetField> vector() {
    return ParquetList.of(this)
        .map(ParquetField.class::cast)
        .or(() -> ParquetMlVector.of(this))
        .or(() -> ParquetText.of(this));
  }

  InputColumn describe() {
    return new InputColumn(path, kind(), typeName(), ParquetText.of(this).isPresent());
  }

  private Kind kind() {
    if (ParquetId.of(this).isPresent()) {
      return number().filter(number -> !number.isInteger()).isPresent()
          ? Kind.FLOAT
          : Kind.INTEGER_OR_STRING;
    }
    if (ParquetList.of(this).filter(list -> list.element().isInteger()).isPresent()) {
      return Kind.INTEGER_LIST;
    }
    return vector().isPresent() ? Kind.FLOAT_LIST : Kind.OTHER;
  }

  private String typeName() {
    if (ParquetMlVector.of(this).isPresent()) {
      return "Spark ML vector";
    }
    return ParquetList.entry(this)
        .map(entry -> "list of " + ParquetList.element(this, entry).ownTypeName())
        .orElseGet(this::ownTypeName);
  }

  private String ownTypeName() {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    if (annotation instanceof IntLogicalTypeAnnotation integer) {
      return (integer.isSigned() ? "int" : "uint") + integer.getBitWidth();
    }
    Object name =
        annotation != null
            ? annotation
            : type.isPrimitive() ? type.asPrimitiveType().getPrimitiveTypeName() : "struct";
    return name.toString().toLowerCase(Locale.ROOT);
  }

  private boolean isStruct() {
    return !type.isPrimitive()
        && repetitionLevel == 0
        && type.getLogicalTypeAnnotation() == null
        && ParquetMlVector.of(this).isEmpty();
  }

  private ParquetNode child(Type field) {
    return new ParquetNode(
        field,
        Stream.concat(path.stream(), Stream.of(field.getName())).toList(),
        repetitionLevel + (field.isRepetition(Type.Repetition.REPEATED) ? 1 : 0),
        presentLevel + (field.isRepetition(Type.Repetition.REQUIRED) ? 0 : 1));
  }
}

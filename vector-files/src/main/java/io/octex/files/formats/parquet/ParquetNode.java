package io.octex.files.formats.parquet;

import io.octex.files.column.InputColumn;
import io.octex.files.column.InputColumn.Kind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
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

  /** A column of Spark ML vectors, each of which is dense or sparse. */
  private record ParquetMlVector(
      ParquetLeaf type, ParquetLeaf size, ParquetList indices, ParquetList entries)
      implements ParquetField {
    private static final List<String> MEMBERS = List.of("type", "size", "indices", "values");
    private static final int SPARSE = 0;

    static Optional<ParquetMlVector> of(ParquetNode field) {
      List<ParquetNode> members = field.children();
      if (!members.stream().map(member -> member.type().getName()).toList().equals(MEMBERS)
          || !members.get(0).isScalar()
          || !members.get(1).isScalar()) {
        return Optional.empty();
      }
      Optional<ParquetList> indices = ParquetList.of(members.get(2));
      Optional<ParquetList> entries = ParquetList.of(members.get(3));
      if (indices.isEmpty() || entries.isEmpty()) {
        return Optional.empty();
      }
      return Optional.of(
          new ParquetMlVector(
              members.get(0).leaf(), members.get(1).leaf(), indices.get(), entries.get()));
    }

    @Override
    public List<ParquetLeaf> leaves() {
      return List.of(type, size, indices.leaf(), entries.leaf());
    }

    @Override
    public Piece.Cursor cursor(Function<ParquetLeaf, ParquetValues> values) {
      ParquetValues types = values.apply(type);
      ParquetValues sizes = values.apply(size);
      Piece.Cursor indexCursor = indices.cursor(values);
      Piece.Cursor entryCursor = entries.cursor(values);
      Row rowIndices = new Row();
      return row -> {
        int rowType = nextInteger(types);
        int rowSize = nextInteger(sizes);
        rowIndices.clear();
        indexCursor.next(rowIndices);
        entryCursor.next(row);
        if (rowType == SPARSE) {
          row.expandSparse(rowSize, rowIndices);
        }
      };
    }

    /** Null gives -1. */
    private static int nextInteger(ParquetValues values) throws IOException {
      int value = values.isPresent() ? values.reader().readInteger() : -1;
      values.consume();
      return value;
    }
  }
}

package io.octex.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Parquet files with a column of vectors and, optionally, a column of ids. */
final class ParquetFormat implements Format {
  @Override
  public String title() {
    return "Parquet";
  }

  @Override
  public List<String> extensions() {
    return List.of(".parquet", ".parq", ".pq", ".parquet.gzip");
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    ParquetMetadata footer = ParquetFooter.read(file);
    if (footer.getBlocks().stream().allMatch(block -> block.getRowCount() == 0)) {
      return Optional.empty();
    }
    MessageType schema = footer.getFileMetaData().getSchema();
    Columns chosen = choice(file, schema).choose(columns);
    List<ParquetField> fields = new ArrayList<>();
    fields.add(vectorOf(schema.getType(chosen.vector())).orElseThrow());
    Optional<ParquetId> id =
        Optional.ofNullable(chosen.id()).map(schema::getType).flatMap(ParquetId::of);
    id.ifPresent(fields::add);

    List<Piece> pieces = pieces(file, footer, fields);
    return Optional.of(
        new Contents(
            Piece.commonestLength(file, pieces),
            id.map(ParquetId::kind).orElse(IdKind.POSITIONS),
            chosen,
            pieces));
  }

  static ColumnChoice choice(OpenFile file, MessageType schema) {
    return new ColumnChoice(
        file.location().toString(),
        schema.getFields().stream()
            .map(field -> new ColumnChoice.Column(field.getName(), kindOf(field)))
            .toList());
  }

  /** Cuts the file between row groups. The pieces' cursors fill in the given fields. */
  static List<Piece> pieces(OpenFile file, ParquetMetadata footer, List<ParquetField> fields) {
    List<ParquetLeaf> leaves = fields.stream().flatMap(field -> field.leaves().stream()).toList();
    List<ParquetRowGroup> groups =
        footer.getBlocks().stream()
            .filter(block -> block.getRowCount() != 0)
            .map(block -> ParquetRowGroup.of(block, leaves))
            .toList();
    return Sizes.runs(groups, ParquetRowGroup::storedBytes, file.length()).stream()
        .map(
            run ->
                new Piece(
                    run.stream().mapToLong(ParquetRowGroup::rows).sum(),
                    opened -> new ParquetRows(opened, fields, run)))
        .toList();
  }

  private static Optional<ParquetField> vectorOf(Type field) {
    return ParquetList.of(field).map(ParquetField.class::cast).or(() -> ParquetMlVector.of(field));
  }

  private static ColumnChoice.Kind kindOf(Type field) {
    if (ParquetId.of(field).isPresent()) {
      return ColumnChoice.Kind.INTEGER_OR_STRING;
    }
    if (ParquetList.of(field).filter(list -> list.element().isInteger()).isPresent()) {
      return ColumnChoice.Kind.INTEGER_LIST;
    }
    return vectorOf(field).isPresent() ? ColumnChoice.Kind.FLOAT_LIST : ColumnChoice.Kind.OTHER;
  }
}

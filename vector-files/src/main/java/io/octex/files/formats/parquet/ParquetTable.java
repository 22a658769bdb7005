package io.octex.files.formats.parquet;

import io.octex.files.column.ColumnSample;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.files.spi.TypedTable;
import io.octex.files.value.InferredType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** An open Parquet file, as its footer describes it. */
final class ParquetTable implements TypedTable {
  private final OpenFile file;
  private final ParquetMetadata footer;

  ParquetTable(OpenFile file) throws IOException {
    this.file = file;
    this.footer = ParquetFooter.read(file);
  }

  long rows() {
    return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  @Override
  public List<InputColumn> columns() {
    return root().columns().stream().map(ParquetNode::describe).toList();
  }

  @Override
  public Map<String, String> metadata() {
    return footer.getFileMetaData().getKeyValueMetaData();
  }

  @Override
  public void sample(Map<InputColumn, ColumnSample> samples) throws IOException {
    for (Map.Entry<InputColumn, ColumnSample> sample : samples.entrySet()) {
      ParquetText text = ParquetText.of(node(sample.getKey())).orElseThrow();
      Piece first = pieces(List.of(text.sampler(sample.getValue()))).get(0);
      try (OpenFile reading = file.reopen()) {
        Piece.Cursor cursor = first.source().open(reading);
        Row unused = new Row();
        for (long left = Math.min(first.rows(), ColumnSample.ROWS); left > 0; left--) {
          cursor.next(unused);
        }
      }
    }
  }

  @Override
  public IdKind idKind(InputColumn id) {
    return idField(id).kind();
  }

  @Override
  public List<Piece> pieces(
      InputColumn vector, Optional<InputColumn> id, Map<Integer, InputColumn> values) {
    List<ParquetField> fields = new ArrayList<>();
    fields.add(node(vector).vector().orElseThrow());
    id.map(this::idField).ifPresent(fields::add);
    values.forEach((number, column) -> fields.add(valueField(number, column).orElseThrow()));
    return pieces(fields);
  }

  @Override
  public Optional<InferredType> valueType(InputColumn column) {
    return valueField(0, column)
        .map(field -> new InferredType(field.type(), hasOnlyNulls(field.leaf()), false));
  }

  ParquetId idField(InputColumn id) {
    return ParquetId.of(node(id)).orElseThrow();
  }

  /** Cuts the file between row groups. The pieces' cursors fill in the given fields. */
  List<Piece> pieces(List<ParquetField> fields) {
    List<ParquetLeaf> leaves = fields.stream().flatMap(field -> field.leaves().stream()).toList();
    List<ParquetRowGroup> groups =
        footer.getBlocks().stream()
            .filter(block -> block.getRowCount() != 0)
            .map(block -> ParquetRowGroup.of(block, leaves))
            .toList();
    return ReadSizes.runs(groups, ParquetRowGroup::storedBytes, file.length()).stream()
        .map(
            run ->
                new Piece(
                    run.stream().mapToLong(ParquetRowGroup::rows).sum(),
                    opened -> new ParquetRows(opened, fields, run)))
        .toList();
  }

  private Optional<ParquetColumn> valueField(int number, InputColumn column) {
    boolean legacyCalendar =
        metadata().containsKey("org.apache.spark.legacyDateTime")
            || metadata().containsKey("org.apache.spark.legacyINT96")
            || metadata().getOrDefault("org.apache.spark.version", "").startsWith("2.");
    return ParquetColumn.of(number, node(column), legacyCalendar);
  }

  private boolean hasOnlyNulls(ParquetLeaf leaf) {
    return footer.getBlocks().stream()
        .flatMap(block -> block.getColumns().stream())
        .filter(chunk -> List.of(chunk.getPath().toArray()).equals(leaf.path()))
        .allMatch(chunk -> chunk.getStatistics().getNumNulls() == chunk.getValueCount());
  }

  private ParquetNode root() {
    return ParquetNode.root(footer.getFileMetaData().getSchema());
  }

  private ParquetNode node(InputColumn column) {
    return root().columns().stream()
        .filter(node -> node.path().equals(column.path()))
        .findFirst()
        .orElseThrow();
  }
}

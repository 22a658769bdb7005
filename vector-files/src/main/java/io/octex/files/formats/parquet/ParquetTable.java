package io.octex.files.formats.parquet;

import io.octex.files.column.ColumnSample;
import io.octex.files.column.InputColumn;
import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.files.spi.TypedTable;
import io.octex.files.value.InferredType;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** An open Parquet file, as its footer describes it. */
final class ParquetTable implements TypedTable {
  private static final int TAIL_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

  private final OpenFile file;
  private final ParquetMetadata footer;

  ParquetTable(OpenFile file) throws IOException {
    this.file = file;
    this.footer = readFooter(file);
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

  /** A file ends with its footer, the footer's length and the magic. */
  private static ParquetMetadata readFooter(OpenFile file) throws IOException {
    FileBytes bytes = file.bytes();
    long tailOffset = bytes.size() - TAIL_BYTES;
    ByteBuffer tail = bytes.at(tailOffset, TAIL_BYTES);
    int length = tail.getInt();
    if (tail.equals(ByteBuffer.wrap(ParquetFileWriter.EFMAGIC))) {
      throw file.invalid("the file is encrypted; save its vectors and ids without encryption");
    }
    if (!tail.equals(ByteBuffer.wrap(ParquetFileWriter.MAGIC))) {
      throw new EOFException("it has no footer");
    }
    FileMetaData footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(bytes.at(tailOffset - length, length).array()));
    countNulls(footer);
    for (SchemaElement column : footer.getSchema()) {
      if (column.isSetLogicalType() && !column.getLogicalType().isSet()) {
        column.unsetLogicalType();
      }
    }
    return new ParquetMetadataConverter().fromParquetMetadata(footer);
  }

  /**
   * A column of the null type has no statistics, and some versions of the library take it for a
   * plain int32.
   */
  private static void countNulls(FileMetaData footer) {
    List<SchemaElement> leaves =
        footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
    for (int i = 0; i < leaves.size(); i++) {
      if (leaves.get(i).isSetLogicalType() && leaves.get(i).getLogicalType().isSetUNKNOWN()) {
        leaves.get(i).unsetLogicalType();
        for (RowGroup group : footer.getRow_groups()) {
          ColumnMetaData chunk = group.getColumns().get(i).getMeta_data();
          chunk.setStatistics(new Statistics().setNull_count(chunk.getNum_values()));
        }
      }
    }
  }

  /** A cursor over some fields of a run of row groups. */
  private static final class ParquetRows implements Piece.Cursor {
    private final Iterator<ParquetRowGroup> groups;
    private final CompressionCodecFactory codecs;
    private final List<ParquetValues> leaves = new ArrayList<>();
    private final List<Piece.Cursor> cursors = new ArrayList<>();
    private long rowsLeftInGroup;

    ParquetRows(OpenFile file, List<ParquetField> fields, List<ParquetRowGroup> groups)
        throws IOException {
      this.groups = groups.iterator();
      this.codecs = new CodecFactory(file.hadoop(), 0);
      file.<AutoCloseable>own(codecs::release);
      for (ParquetField field : fields) {
        Map<ParquetLeaf, ParquetValues> values = new LinkedHashMap<>();
        for (ParquetLeaf leaf : field.leaves()) {
          values.put(leaf, new ParquetValues(leaf, file.bytes()));
        }
        leaves.addAll(values.values());
        cursors.add(field.cursor(leaf -> Objects.requireNonNull(values.get(leaf))));
      }
    }

    @Override
    public void next(Row row) throws IOException {
      if (rowsLeftInGroup == 0) {
        ParquetRowGroup group = groups.next();
        for (ParquetValues values : leaves) {
          values.enter(group, codecs);
        }
        rowsLeftInGroup = group.rows();
      }
      for (Piece.Cursor cursor : cursors) {
        cursor.next(row);
      }
      rowsLeftInGroup--;
      for (ParquetValues values : leaves) {
        values.checkAgainst(rowsLeftInGroup);
      }
    }
  }
}

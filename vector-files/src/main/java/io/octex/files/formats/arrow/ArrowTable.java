package io.octex.files.formats.arrow;

import io.octex.files.column.Column;
import io.octex.files.column.ColumnSample;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.files.spi.TypedTable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** An open Arrow file or stream. */
record ArrowTable(OpenFile file, ArrowIndex index) implements TypedTable {
  @Override
  public List<Column> columns() {
    return ArrowFields.columns(index.schema());
  }

  @Override
  public Map<String, String> metadata() {
    return index.schema().getCustomMetadata();
  }

  @Override
  public void sample(Map<Column, ColumnSample> samples) throws IOException {
    try (OpenFile reading = file.reopen()) {
      ArrowBatches batches =
          reading.own(new ArrowBatches(reading.bytes(), index.schema(), index.entries()));
      int left = ColumnSample.ROWS;
      while (left > 0 && batches.loadNextBatch()) {
        int rows = Math.min(left, batches.getVectorSchemaRoot().getRowCount());
        for (Map.Entry<Column, ColumnSample> sample : samples.entrySet()) {
          ArrowColumn column = new ArrowColumn(batches, sample.getKey().path());
          for (int row = 0; row < rows; row++) {
            sample.getValue().addText(column.text(row));
          }
        }
        left -= rows;
      }
    }
  }

  @Override
  public IdKind idKind(Column id) {
    return ArrowIds.kindOf(field(id)).orElseThrow();
  }

  @Override
  public OptionalInt statedDimension(Column vector) {
    return field(vector).getType() instanceof ArrowType.FixedSizeList list
        ? OptionalInt.of(list.getListSize())
        : OptionalInt.empty();
  }

  /** Each piece first loads the dictionaries that came before it. */
  @Override
  public List<Piece> pieces(Column vector, Optional<Column> id) {
    byte[] schema = new Schema(index.schema().getFields()).serializeAsMessage();
    List<String> idPath = id.map(Column::path).orElse(null);
    IdKind ids = id.map(this::idKind).orElse(IdKind.POSITIONS);
    List<Piece> pieces = new ArrayList<>();
    List<ArrowIndex.Entry> dictionaries = new ArrayList<>();
    for (List<ArrowIndex.Entry> run :
        ReadSizes.runs(index.entries(), ArrowIndex.Entry::bodyBytes, file.length())) {
      List<ArrowIndex.Entry> entries = Stream.concat(dictionaries.stream(), run.stream()).toList();
      long rows = run.stream().mapToLong(ArrowIndex.Entry::rows).sum();
      if (rows > 0) {
        pieces.add(
            new Piece(
                rows, new Source(schema, entries, vector.path(), vector.text(), idPath, ids)));
      }
      run.stream().filter(ArrowIndex.Entry::dictionary).forEach(dictionaries::add);
    }
    return pieces;
  }

  private Field field(Column column) {
    return ArrowFields.find(index.schema(), column.path());
  }

  private record Source(
      byte[] schema,
      List<ArrowIndex.Entry> entries,
      List<String> vector,
      boolean text,
      @Nullable List<String> id,
      IdKind ids)
      implements Piece.Source {
    @Override
    public Piece.Cursor open(OpenFile file) throws IOException {
      ArrowBatches batches =
          file.own(
              new ArrowBatches(
                  file.bytes(), Schema.deserializeMessage(ByteBuffer.wrap(schema)), entries));
      ArrowColumn vectors = new ArrowColumn(batches, vector);
      ArrowColumn idColumn = id == null ? null : new ArrowColumn(batches, id);
      return new Piece.Cursor() {
        private int index;

        @Override
        public void next(Row row) throws IOException {
          while (index == batches.getVectorSchemaRoot().getRowCount()) {
            if (!batches.loadNextBatch()) {
              throw new EOFException("it has fewer rows than it promised");
            }
            index = 0;
          }
          if (text) {
            row.addText(vectors.text(index));
          } else {
            vectors
                .cell(index)
                .ifPresentOrElse(
                    cell -> ArrowLists.read(cell.values(), cell.index(), row), row::rejectNull);
          }
          if (idColumn != null) {
            idColumn
                .cell(index)
                .ifPresentOrElse(
                    cell -> ArrowIds.read(cell.values(), cell.index(), ids.type(), row.id()),
                    row.id()::rejectNull);
          }
          index++;
        }
      };
    }
  }
}

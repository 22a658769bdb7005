package io.octex.files.formats.arrow;

import io.octex.files.column.ColumnSample;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.row.Row;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.files.spi.TypedTable;
import io.octex.files.value.InferredType;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** An open Arrow file or stream. */
record ArrowTable(OpenFile file, ArrowIndex index) implements TypedTable {
  @Override
  public List<InputColumn> columns() {
    return ArrowFields.columns(index.schema());
  }

  @Override
  public Map<String, String> metadata() {
    return index.schema().getCustomMetadata();
  }

  @Override
  public void sample(Map<InputColumn, ColumnSample> samples) throws IOException {
    try (OpenFile reading = file.reopen()) {
      ArrowBatches batches =
          reading.own(new ArrowBatches(reading.bytes(), index.schema(), index.entries()));
      int left = ColumnSample.ROWS;
      while (left > 0 && batches.loadNextBatch()) {
        int rows = Math.min(left, batches.getVectorSchemaRoot().getRowCount());
        for (Map.Entry<InputColumn, ColumnSample> sample : samples.entrySet()) {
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
  public IdKind idKind(InputColumn id) {
    return ArrowIds.kindOf(field(id)).orElseThrow();
  }

  @Override
  public OptionalInt statedDimension(InputColumn vector) {
    return field(vector).getType() instanceof ArrowType.FixedSizeList list
        ? OptionalInt.of(list.getListSize())
        : OptionalInt.empty();
  }

  @Override
  public Optional<InferredType> valueType(InputColumn column) {
    return ArrowScalars.typeOf(field(column));
  }

  /** Each piece first loads the dictionaries that came before it. */
  @Override
  public List<Piece> pieces(
      InputColumn vector, Optional<InputColumn> id, Map<Integer, InputColumn> values) {
    Map<Integer, List<String>> paths = new TreeMap<>();
    values.forEach((number, column) -> paths.put(number, column.path()));
    byte[] schema = new Schema(index.schema().getFields()).serializeAsMessage();
    List<String> idPath = id.map(InputColumn::path).orElse(null);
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
                rows,
                new Source(schema, entries, vector.path(), vector.text(), idPath, ids, paths)));
      }
      run.stream().filter(ArrowIndex.Entry::dictionary).forEach(dictionaries::add);
    }
    return pieces;
  }

  private Field field(InputColumn column) {
    return ArrowFields.find(index.schema(), column.path());
  }

  private record Source(
      byte[] schema,
      List<ArrowIndex.Entry> entries,
      List<String> vector,
      boolean text,
      @Nullable List<String> id,
      IdKind ids,
      Map<Integer, List<String>> values)
      implements Piece.Source {
    @Override
    public Piece.Cursor open(OpenFile file) throws IOException {
      ArrowBatches batches =
          file.own(
              new ArrowBatches(
                  file.bytes(), Schema.deserializeMessage(ByteBuffer.wrap(schema)), entries));
      ArrowColumn vectors = new ArrowColumn(batches, vector);
      ArrowColumn idColumn = id == null ? null : new ArrowColumn(batches, id);
      Map<Integer, ArrowColumn> columns = new TreeMap<>();
      for (Map.Entry<Integer, List<String>> path : values.entrySet()) {
        columns.put(path.getKey(), new ArrowColumn(batches, path.getValue()));
      }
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
          for (Map.Entry<Integer, ArrowColumn> column : columns.entrySet()) {
            row.setColumn(column.getKey(), column.getValue().value(index));
          }
          index++;
        }
      };
    }
  }
}

package io.octex.files.spi;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnSample;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import io.octex.files.value.InferredType;
import io.octex.files.value.MatchedColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A file with a schema, as Parquet and Arrow have. Their columns are chosen in the same steps. */
public interface TypedTable {
  /** Every column, at any depth. Those of strings are not yet known to hold lists. */
  List<InputColumn> columns();

  /** The file's own keys and values. */
  Map<String, String> metadata();

  /** Adds the first values of each string column to its sample. */
  void sample(Map<InputColumn, ColumnSample> samples) throws IOException;

  IdKind idKind(InputColumn id);

  /** Nothing for a column whose values cannot be stored. */
  Optional<InferredType> valueType(InputColumn column);

  /** {@code values} are the columns to read with each id, by their numbers in a row. */
  List<Piece> pieces(
      InputColumn vector, Optional<InputColumn> id, Map<Integer, InputColumn> values);

  /** The length of every vector, where the schema fixes it. */
  default OptionalInt statedDimension(InputColumn vector) {
    return OptionalInt.empty();
  }

  default Format.Contents contents(OpenFile file, Columns requested, long rows) throws IOException {
    String source = file.location().toString();
    List<InputColumn> columns =
        new ArrayList<>(
            new ColumnChoice(source, columns()).withSampledTexts(requested.vector(), this::sample));
    Optional<PandasIndex> index = PandasIndex.of(metadata(), columns, rows);
    Optional<InputColumn> range = index.flatMap(stored -> stored.asIdColumn(requested, columns));
    range.ifPresent(columns::add);

    ColumnChoice.Chosen chosen = new ColumnChoice(source, columns).choose(requested);
    boolean fromRange = range.isPresent() && range.equals(chosen.id());
    MatchedColumns found = MatchedColumns.of(source, columns(), requested, this::valueType);
    Map<Integer, InputColumn> values = MatchedColumns.choose(source, columns(), requested);
    List<Piece> pieces =
        fromRange
            ? index.orElseThrow().number(pieces(chosen.vector(), Optional.empty(), values))
            : pieces(chosen.vector(), chosen.id(), values);
    OptionalInt stated = statedDimension(chosen.vector());
    return new Format.Contents(
        stated.isPresent() ? stated : Piece.commonestLength(file, pieces),
        fromRange ? IdKind.SIGNED : chosen.id().map(this::idKind).orElse(IdKind.POSITIONS),
        chosen.names(),
        pieces,
        found,
        index.filter(unused -> requested.id() == null && chosen.id().isEmpty()));
  }
}

package io.octex.files.spi;

import io.octex.files.column.Column;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnSample;
import io.octex.files.column.Columns;
import io.octex.files.io.OpenFile;
import io.octex.files.row.IdKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A file with a schema, as Parquet and Arrow have. Their columns are chosen in the same steps. */
public interface TypedTable {
  /** Every column, at any depth. Those of strings are not yet known to hold lists. */
  List<Column> columns();

  /** The file's own keys and values. */
  Map<String, String> metadata();

  /** Adds the first values of each string column to its sample. */
  void sample(Map<Column, ColumnSample> samples) throws IOException;

  IdKind idKind(Column id);

  List<Piece> pieces(Column vector, Optional<Column> id);

  /** The length of every vector, where the schema fixes it. */
  default OptionalInt statedDimension(Column vector) {
    return OptionalInt.empty();
  }

  default Format.Contents contents(OpenFile file, Columns requested, long rows) throws IOException {
    String source = file.location().toString();
    List<Column> columns =
        new ArrayList<>(
            new ColumnChoice(source, columns()).withSampledTexts(requested.vector(), this::sample));
    Optional<PandasIndex> index = PandasIndex.of(metadata(), columns, rows);
    Optional<Column> range = index.flatMap(found -> found.asIdColumn(requested, columns));
    range.ifPresent(columns::add);

    ColumnChoice.Chosen chosen = new ColumnChoice(source, columns).choose(requested);
    boolean fromRange = range.isPresent() && range.equals(chosen.id());
    List<Piece> pieces =
        fromRange
            ? index.orElseThrow().number(pieces(chosen.vector(), Optional.empty()))
            : pieces(chosen.vector(), chosen.id());
    OptionalInt stated = statedDimension(chosen.vector());
    return new Format.Contents(
        stated.isPresent() ? stated : Piece.commonestLength(file, pieces),
        fromRange ? IdKind.SIGNED : chosen.id().map(this::idKind).orElse(IdKind.POSITIONS),
        chosen.names(),
        pieces,
        index.filter(unused -> requested.id() == null && chosen.id().isEmpty()));
  }
}

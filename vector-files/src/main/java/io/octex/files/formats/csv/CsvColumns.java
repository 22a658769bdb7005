package io.octex.files.formats.csv;

import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.value.MatchedColumns;
import io.octex.lattice.column.Literal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The CSV columns that are stored with each id: where they are in a line, and their types. */
final class CsvColumns {
  private final OpenFile file;
  private final List<InputColumn> offered;
  private final Columns requested;

  /** Each one's place in a line, by its number in a row. */
  private final Map<Integer, Integer> places = new TreeMap<>();

  /** By place in a line. */
  private final Map<Integer, CsvColumnType> types = new TreeMap<>();

  CsvColumns(OpenFile file, char delimiter, List<InputColumn> offered, Columns requested) {
    this.file = file;
    this.offered = offered;
    this.requested = requested;
    MatchedColumns.choose(file.location().toString(), offered, requested)
        .forEach(
            (number, column) -> {
              places.put(number, offered.indexOf(column));
              types.put(
                  offered.indexOf(column),
                  new CsvColumnType(file, requested.values().get(number), delimiter));
            });
  }

  void observe(CsvRecords records) {
    types.forEach(
        (place, type) -> {
          Literal value = records.value(place);
          if (value != null) {
            type.observe(value, records.line());
          }
        });
  }

  Map<Integer, Integer> places() {
    return places;
  }

  MatchedColumns found() {
    return MatchedColumns.of(
        file.location().toString(),
        offered,
        requested,
        column ->
            Optional.ofNullable(types.get(offered.indexOf(column))).map(CsvColumnType::result));
  }
}

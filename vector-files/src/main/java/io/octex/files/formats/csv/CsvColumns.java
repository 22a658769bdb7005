package io.octex.files.formats.csv;

import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.value.FoundColumns;
import io.octex.files.value.FoundType;
import io.octex.files.value.Literal;
import io.octex.lattice.column.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Infers the types of the CSV columns that are stored with each id, from all their values. */
final class CsvColumns {
  private final String source;
  private final List<InputColumn> offered;
  private final Columns requested;

  /** Each one's place in a line, by its number in a row. */
  private final Map<Integer, Integer> places = new TreeMap<>();

  private final FoundType[] types;

  CsvColumns(String source, List<InputColumn> offered, Columns requested) {
    this.source = source;
    this.offered = offered;
    this.requested = requested;
    FoundColumns.choose(source, offered, requested)
        .forEach((number, column) -> places.put(number, offered.indexOf(column)));
    types = new FoundType[offered.size()];
    Arrays.fill(types, FoundType.NOTHING);
  }

  void observe(CsvRecords records) {
    for (int place : places.values()) {
      Literal value = records.value(place);
      if (value != null
          && (types[place].empty() || !types[place].type().equals(ColumnType.STRING))) {
        types[place] = types[place].join(value.type()).orElseThrow(); // All text can be strings.
      }
    }
  }

  Map<Integer, Integer> places() {
    return places;
  }

  FoundColumns found() {
    return FoundColumns.of(
        source, offered, requested, column -> Optional.of(types[offered.indexOf(column)]));
  }
}

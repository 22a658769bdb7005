package io.octex.files.formats.csv;

import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.value.FoundColumns;
import io.octex.files.value.FoundType;
import io.octex.files.value.Literal;
import io.octex.lattice.column.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Infers the types of the CSV columns that are stored with each id, from all their values. */
final class CsvColumns {
  /**
   * Numbers and dates as a spreadsheet writes them in some country: 1,234 and 01/02/2024 each have
   * two meanings.
   */
  private static final Pattern REGIONAL =
      Pattern.compile(
          "-?\\d{1,3}(,\\d{3}){1,6}(\\.\\d+)?|-?\\d+([.\\h]\\d{3}){0,6},\\d+"
              + "|(\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d{4}[/.]\\d\\d?[/.]\\d\\d?)( \\d\\d?:.{2,16})?");

  private final OpenFile file;
  private final List<InputColumn> offered;
  private final Columns requested;

  /** Each one's place in a line, by its number in a row. */
  private final Map<Integer, Integer> places = new TreeMap<>();

  /** By place, without the regional values. */
  private final FoundType[] types;

  /** The first regional value of each column that has one, by its number in a row. */
  private final Map<Integer, String> regional = new TreeMap<>();

  CsvColumns(OpenFile file, List<InputColumn> offered, Columns requested) {
    this.file = file;
    this.offered = offered;
    this.requested = requested;
    FoundColumns.choose(file.location().toString(), offered, requested)
        .forEach((number, column) -> places.put(number, offered.indexOf(column)));
    types = new FoundType[offered.size()];
    Arrays.fill(types, FoundType.NOTHING);
  }

  void observe(CsvRecords records) {
    places.forEach(
        (number, place) -> {
          Literal value = records.value(place);
          if (value == null
              || isText(types[place])
              || requested.values().get(number).type() != null) {
            return;
          }
          if (REGIONAL.matcher(value.text().strip()).matches()) {
            regional.computeIfAbsent(
                number,
                unused ->
                    String.format(
                        Locale.ROOT, "line %d has \"%.40s\"", records.line(), value.text()));
          } else {
            types[place] =
                types[place].join(value.type()).orElseThrow(); // All text can be strings.
          }
        });
  }

  Map<Integer, Integer> places() {
    return places;
  }

  /**
   * Regional values are refused unless other text is among them. As strings they would sort in the
   * wrong order.
   */
  FoundColumns found() {
    places.forEach(
        (number, place) -> {
          if (regional.containsKey(number) && !isText(types[place])) {
            String name = requested.values().get(number).name();
            throw file.invalid(
                regional.get(number)
                    + " in column '"
                    + name
                    + "'; write numbers as 1234.5 and dates as 2024-12-31, or keep them as text with "
                    + name
                    + ":string");
          }
        });
    return FoundColumns.of(
        file.location().toString(),
        offered,
        requested,
        column -> Optional.of(types[offered.indexOf(column)]));
  }

  private static boolean isText(FoundType found) {
    return !found.empty() && found.type().equals(ColumnType.STRING);
  }
}

package io.octex.files.formats.csv;

import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.column.ValueRequest;
import io.octex.files.io.OpenFile;
import io.octex.files.value.MatchedColumns;
import io.octex.files.value.TypeGuess;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Literal;
import io.octex.lattice.data.OptionName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

  /** Guesses the type of one CSV column, and refuses numbers whose point has two readings. */
  private static final class CsvColumnType {
    private static final Pattern POINT_BEFORE_THREE_DIGITS =
        Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    private final OpenFile file;
    private final ValueRequest request;
    private final boolean pointMayGroup;
    private final TypeGuess guess;

    private @Nullable String firstGrouped;
    private boolean hasPlainFraction;

    /** Countries that group thousands with a point put no commas between fields. */
    CsvColumnType(OpenFile file, ValueRequest request, char delimiter) {
      this.file = file;
      this.request = request;
      guess = new TypeGuess(request);
      ColumnType given = request.type();
      pointMayGroup =
          delimiter != ',' && !request.prefersString() && (given == null || given.isInteger());
    }

    void observe(Literal value, long line) {
      guess.observe(value, () -> file.location() + ": line " + line);
      String text = value.text().strip();
      if (pointMayGroup && text.contains(".")) {
        if (!POINT_BEFORE_THREE_DIGITS.matcher(text).matches()) {
          hasPlainFraction = true;
        } else if (firstGrouped == null) {
          firstGrouped =
              "line " + line + " has \"" + text + "\" in column '" + request.name() + "'";
        }
      }
    }

    TypeGuess result() {
      if (firstGrouped != null && !hasPlainFraction && !guess.isText()) {
        throw file.invalid(
            firstGrouped
                + ", whose point may group thousands; write integers without points"
                + (request.type() == null
                    ? ", or confirm fractions with "
                        + OptionName.COLUMNS
                        + " "
                        + request.name()
                        + ":double"
                    : ""));
      }
      return guess;
    }
  }
}

package io.octex.files.formats.csv;

import io.octex.files.column.ValueRequest;
import io.octex.files.io.OpenFile;
import io.octex.files.value.TypeGuess;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Literal;
import io.octex.lattice.data.OptionName;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses the type of one CSV column, and refuses numbers whose point has two readings. */
final class CsvColumnType {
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
        firstGrouped = "line " + line + " has \"" + text + "\" in column '" + request.name() + "'";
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

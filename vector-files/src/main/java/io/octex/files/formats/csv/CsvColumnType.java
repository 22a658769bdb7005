package io.octex.files.formats.csv;

import io.octex.files.column.ValueRequest;
import io.octex.files.io.OpenFile;
import io.octex.files.value.InferredType;
import io.octex.files.value.Literal;
import io.octex.lattice.column.ColumnType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of one CSV column from all its values, and refuses those that have two readings.
 */
final class CsvColumnType {
  private final ValueRequest request;
  private final boolean pointMayGroup;

  /** Of all values but those in a {@linkplain DisplayFormats display format}. */
  private InferredType type = InferredType.NOTHING;

  private @Nullable String firstFormatted;
  private @Nullable String firstGrouped;
  private boolean hasPlainFraction;

  /** Countries that group thousands with a point put no commas between fields. */
  CsvColumnType(ValueRequest request, char delimiter) {
    this.request = request;
    ColumnType given = request.type();
    pointMayGroup = delimiter != ',' && (given == null || given.isInteger());
  }

  void observe(Literal value, long line) {
    if (isText(type)) {
      return;
    }
    String text = value.text().strip();
    if (pointMayGroup && text.contains(".")) {
      if (!DisplayFormats.mayGroupThousands(text)) {
        hasPlainFraction = true;
      } else if (firstGrouped == null) {
        firstGrouped = describe(value, line);
      }
    }
    if (request.type() == null) {
      InferredType own = value.type();
      if (!isText(own) || !DisplayFormats.isNumberOrDate(text)) {
        type = type.join(own).orElseThrow(); // All text can be strings.
      } else if (firstFormatted == null) {
        firstFormatted = describe(value, line);
      }
    }
  }

  /**
   * Formatted numbers and dates are refused unless other text is among them, since as strings they
   * would sort in the wrong order.
   */
  InferredType result(OpenFile file) {
    if (isText(type) || request.prefersString()) {
      return type;
    }
    if (firstFormatted != null) {
      throw file.invalid(
          firstFormatted
              + "; write numbers as -1234.5 and dates as 2024-12-31, or keep them as text with "
              + request.name()
              + ":string");
    }
    if (firstGrouped != null && !hasPlainFraction) {
      throw file.invalid(
          firstGrouped
              + ", whose point may group thousands; write integers without points"
              + (request.type() == null
                  ? ", or confirm fractions with " + request.name() + ":double"
                  : ""));
    }
    return type;
  }

  private String describe(Literal value, long line) {
    return String.format(
        Locale.ROOT, "line %d has \"%.40s\" in column '%s'", line, value.text(), request.name());
  }

  private static boolean isText(InferredType found) {
    return !found.empty() && found.type().equals(ColumnType.STRING);
  }
}

package io.octex.files.formats.csv;

import io.octex.files.row.IdKind;
import io.octex.files.row.RowId;
import io.octex.files.row.WholeNumbers;
import io.octex.lattice.column.Literal;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Infers the type of a CSV column of ids. It holds integers unless some value can only be a string,
 * such as doc-7 or 007. A missing or rounded number among integers is a bad row, and does not turn
 * them all into strings.
 */
final class CsvIds {

  private static final Pattern NULL_WORD = Pattern.compile("(?i)null|none|nan|#?n/?a|<na>");

  private static final Pattern ROUNDED = Pattern.compile("-?\\d([.,]\\d+)?[eE]\\+\\d+");

  private IdKind kind;
  private boolean integers;
  private boolean fractions;

  CsvIds(boolean strings) {
    kind = strings ? IdKind.STRING : IdKind.NATURAL;
  }

  void observe(String field) {
    String text = field.strip();
    if (kind == IdKind.STRING || isMissing(text)) {
      return;
    }
    Optional<IdKind> own = WholeNumbers.parseInFull(text).flatMap(IdKind::ofInteger);
    if (own.isPresent() || ROUNDED.matcher(text).matches()) {
      integers = true;
      kind = kind.join(own.orElse(kind)).orElse(IdKind.STRING);
    } else if (text.contains(".")
        && WholeNumbers.isNumber(text)
        && !new Literal(text).isPrefixed()) {
      fractions = true;
      integers |= text.endsWith(".0");
    } else {
      kind = IdKind.STRING;
    }
  }

  /** Ids that all have a fraction, like arXiv's 2401.12345, are strings. */
  IdKind kind() {
    return fractions && !integers ? IdKind.STRING : kind;
  }

  /**
   * Whether a field is null or a word such as NaN. In a column of strings, such a word is still
   * read as an id.
   */
  static boolean isMissing(String field) {
    return CsvRecords.isNull(field) || NULL_WORD.matcher(field).matches();
  }

  static void read(String field, IdKind kind, RowId id) {
    if (CsvRecords.isNull(field)) {
      id.rejectNull();
    } else if (kind == IdKind.STRING) {
      id.set(field);
    } else {
      WholeNumbers.parseInFull(field.strip())
          .ifPresentOrElse(
              whole -> id.set(whole, kind.type()),
              () ->
                  id.reject(
                      String.format("the id is %.40s, which is not an exact integer", field)));
    }
  }
}

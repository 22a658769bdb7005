package io.octex.files.value;

import io.octex.lattice.column.Literal;
import java.util.regex.Pattern;

/**
 * Recognizes numbers and dates that a spreadsheet saved as it displays them. They are not parsed,
 * because 1,234 and 01/02/2024 mean different things in different countries.
 */
final class DisplayFormats {
  private static final String GROUPED =
      "\\d{1,3}(?:[,.'\u2019\\h]\\d{2,3}){0,6}[,.'\u2019\\h]\\d{3}(?:[.,]\\d+)?";
  private static final String AMOUNT = "(?:" + GROUPED + "|\\d+(?:[.,]\\d+)?)";
  private static final String MINUS = "[-\u2212\u2013]";
  private static final String MONTH =
      "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";

  private static final Pattern NUMBER =
      Pattern.compile(
          String.join(
              "|",
              "-?" + GROUPED, // 1,234.5
              "-?\\d+,\\d+(?:[eE][-+]\\d+)?", // 2,5
              "[\u2212\u2013]" + AMOUNT, // With a typographer's minus.
              AMOUNT + "-", // 5-
              "\\(\\p{Sc}?" + AMOUNT + "\\)", // (5)
              MINUS + "?\\p{Sc}\\h?" + MINUS + "?" + AMOUNT, // $5
              MINUS + "?" + AMOUNT + "\\h?[\\p{Sc}%]", // 5%
              "[-\uff0d]?[\uff10-\uff19]+(?:[.\uff0e][\uff10-\uff19]+)?", // In full-width digits.
              "#(?:DIV/0!|VALUE!|REF!|NUM!|NULL!|NAME\\?)")); // From a formula that failed.

  private static final Pattern DATE =
      Pattern.compile(
          "(?:"
              + String.join(
                  "|",
                  "\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}", // 01/02/2024
                  "\\d\\d?/\\d\\d?/\\d\\d|\\d\\d\\.\\d\\d\\.\\d\\d", // 1/2/24
                  "\\d{4}[/.]\\d\\d?[/.]\\d\\d?", // 2024/01/02
                  "\\d{4}-(?:\\d-\\d\\d?|\\d\\d-\\d|\\d\\d-\\d\\d(?= ))", // 2024-01-02 9:30
                  "\\d\\d?[- ]" + MONTH + "[- ]\\d{2,4}", // 2 Jan 2024
                  MONTH + " \\d\\d?, \\d{4}") // Jan 2, 2024
              + ")(?:,? \\d\\d?:.{2,16})?");

  private DisplayFormats() {}

  /** Only for text that is not a plain number. */
  static boolean isNumber(String text) {
    return text.length() <= Literal.MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches();
  }

  /** Only for text that is not an ISO 8601 date. */
  static boolean isDate(String text) {
    return DATE.matcher(text).matches();
  }
}

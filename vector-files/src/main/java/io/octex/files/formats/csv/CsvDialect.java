package io.octex.files.formats.csv;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a CSV or TSV file is written, as its first line that is not blank shows. The rows are no
 * guide, since their vectors are full of commas.
 *
 * @param lineEnd a line feed, which a carriage return may precede, or else a carriage return alone
 * @param firstFields the fields of that line, with the spaces around them
 */
record CsvDialect(char delimiter, String lineEnd, List<String> firstFields) {
  static final int MAX_COLUMNS = 1 << 14;
  static final int MAX_VALUE_CHARS = 1 << 22;

  /**
   * Takes the delimiter that cuts the line into the most fields, or {@code usual} if none cuts it.
   */
  static CsvDialect of(OpenFile file, char usual) throws IOException {
    try (OpenFile reading = file.reopen()) {
      BufferedReader text = new BufferedReader(TextFiles.decode(TextFiles.bytes(reading)));
      StringBuilder line = new StringBuilder();
      int next = text.read();
      for (; next >= 0; next = text.read()) {
        if (next != '\r' && next != '\n') {
          line.append((char) next);
        } else if (line.toString().isBlank()) {
          line.setLength(0);
        } else {
          break;
        }
      }
      String lineEnd = next == '\r' && text.read() != '\n' ? "\r" : "\n";
      return Stream.of(usual, '\t', ',', ';')
          .map(delimiter -> new CsvDialect(delimiter, lineEnd, split(line.toString(), delimiter)))
          .max(Comparator.comparingInt(dialect -> dialect.firstFields().size()))
          .orElseThrow();
    }
  }

  /** Under a header such as {@code id, name}, the spaces after a delimiter belong to no value. */
  CsvParser newParser() {
    CsvParserSettings settings = settings(delimiter);
    settings.getFormat().setLineSeparator(lineEnd);
    settings.setIgnoreLeadingWhitespaces(
        firstFields.size() > 1
            && firstFields.stream().skip(1).allMatch(name -> name.startsWith(" ")));
    return new CsvParser(settings);
  }

  private static List<String> split(String line, char delimiter) {
    CsvParserSettings settings = settings(delimiter);
    settings.setNullValue("");
    settings.setMaxCharsPerColumn(line.length() + 1);
    settings.setMaxColumns(line.length() + 2);
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.STOP_AT_CLOSING_QUOTE);
    String[] fields = new CsvParser(settings).parseLine(line);
    return fields == null ? List.of() : List.of(fields);
  }

  /** Values are kept as written: none is trimmed, and no line is taken for a comment. */
  private static CsvParserSettings settings(char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setCommentProcessingEnabled(false);
    settings.setSkipEmptyLines(false);
    settings.trimValues(false);
    settings.setEmptyValue("");
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
    settings.setMaxColumns(MAX_COLUMNS);
    settings.setMaxCharsPerColumn(MAX_VALUE_CHARS);
    settings.setInputBufferSize(TextFiles.BUFFER_BYTES);
    settings.setReadInputOnSeparateThread(false);
    return settings;
  }
}

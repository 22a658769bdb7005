package io.octex.files.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.value.Literal;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows of a CSV or TSV file, below its header. Blank rows are passed over. */
public final class CsvRecords {
  private static final int MAX_COLUMNS = 1 << 14;
  private static final int MAX_VALUE_CHARS = 1 << 22;

  /**
   * The library lets a quote that is never closed swallow the rest of the file. This line is added
   * after the last, and comes back as a row only if nothing swallowed it.
   */
  private static final String END = "\uffff";

  /** PostgreSQL, MySQL and Hive write \N. */
  private static final Pattern NULL = Pattern.compile("\\s*|\\\\N");

  private final OpenFile file;
  private final CsvParser parser;
  private final List<String> header;
  private String[] fields = {};
  private final BitSet unquotedEmpty = new BitSet();
  private long line;
  private boolean ended;

  /**
   * If the header has a single name, the delimiter is taken to be a tab, so that vectors need no
   * quotes.
   */
  CsvRecords(OpenFile file) throws IOException {
    this(file, '\t');
  }

  /** {@code usual} is the delimiter if the header has none. */
  public CsvRecords(OpenFile file, char usual) throws IOException {
    this.file = file;
    this.parser = new CsvParser(settings(delimiter(firstLine(file), usual)));
    parser.beginParsing(
        TextFiles.decode(
            new SequenceInputStream(
                TextFiles.bytes(file),
                new ByteArrayInputStream(("\n" + END + "\n").getBytes(UTF_8)))));
    this.header = advance() ? Stream.of(fields).map(String::strip).toList() : List.of();
  }

  /** The names in the first line, were it a header. */
  public static List<String> firstFields(OpenFile file) throws IOException {
    String line = firstLine(file);
    return split(line, delimiter(line, ','));
  }

  /** Empty if the file is blank. */
  public List<String> header() {
    return header;
  }

  /** Moves to the next row, if there is one. */
  public boolean advance() throws IOException {
    while (!ended) {
      String[] next = parseNext();
      if (next == null) {
        throw file.invalid(
            "the file is cut off, or a quote in its last row is never closed; that row is on line "
                + line);
      }
      fields = next;
      unquotedEmpty.clear();
      for (int i = 0; i < fields.length; i++) {
        if (fields[i] == null || (i == fields.length - 1 && fields[i].equals("\r"))) {
          unquotedEmpty.set(i);
          fields[i] = "";
        }
      }
      ended = next.length == 1 && next[0].strip().equals(END);
      if (!ended && !Stream.of(next).allMatch(String::isBlank)) {
        // The parser expects every line to end as the first does, so a later CRLF leaves its CR in
        // the last field.
        fields[fields.length - 1] = StringUtils.removeEnd(fields[fields.length - 1], "\r");
        return true;
      }
    }
    return false;
  }

  /** The line on which the row begins, counted from 1. */
  public long line() {
    return line;
  }

  /** What is wrong with the row as a whole. Empty fields beyond the header's do no harm. */
  public Optional<String> fault() {
    return fields.length >= header.size()
            && Arrays.stream(fields, header.size(), fields.length).allMatch(String::isBlank)
        ? Optional.empty()
        : Optional.of(
            "the line has " + fields.length + " fields, but the header has " + header.size());
  }

  /** Only for a row without a fault. */
  public String field(int column) {
    return fields[column];
  }

  /**
   * A field as a column's value. Databases and Spark write null as nothing or as \N, and an empty
   * string as a pair of quotes.
   */
  @Nullable Literal value(int column) {
    return unquotedEmpty.get(column) || fields[column].equals("\\N")
        ? null
        : new Literal(fields[column]);
  }

  private String @Nullable [] parseNext() throws IOException {
    long start = parser.getContext().currentLine() + 1;
    try {
      String[] next = parser.parseNext();
      line = next == null ? line : start;
      return next;
    } catch (TextParsingException e) {
      IOException reading = ExceptionUtils.throwableOfType(e, IOException.class);
      if (reading != null) {
        throw reading;
      }
      throw file.location()
          .invalid(
              "the row on line "
                  + start
                  + " has a quote out of place, more than "
                  + MAX_COLUMNS
                  + " fields or one of more than "
                  + MAX_VALUE_CHARS
                  + " characters",
              e);
    }
  }

  private static String firstLine(OpenFile file) throws IOException {
    try (OpenFile reading = file.reopen()) {
      BufferedReader lines = new BufferedReader(TextFiles.decode(TextFiles.bytes(reading)));
      String line = lines.readLine();
      while (line != null && line.isBlank()) {
        line = lines.readLine();
      }
      return line == null ? "" : line;
    }
  }

  /**
   * The delimiter that cuts the header into the most names. The rows are no guide, since their
   * vectors are full of commas.
   */
  private static char delimiter(String header, char usual) {
    return Stream.of(usual, '\t', ',', ';')
        .max(Comparator.comparingInt(delimiter -> split(header, delimiter).size()))
        .orElseThrow();
  }

  private static List<String> split(String line, char delimiter) {
    CsvParserSettings settings = settings(delimiter);
    settings.setNullValue("");
    settings.setMaxCharsPerColumn(line.length() + 1);
    settings.setMaxColumns(line.length() + 2);
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.STOP_AT_CLOSING_QUOTE);
    String[] fields = new CsvParser(settings).parseLine(line);
    return fields == null ? List.of() : Stream.of(fields).map(String::strip).toList();
  }

  /** Values are kept as written: none is trimmed, and no line is taken for a comment. */
  private static CsvParserSettings settings(char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setLineSeparatorDetectionEnabled(true);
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

  /** Whether a field stands for null. */
  public static boolean isNull(String field) {
    return NULL.matcher(field).matches();
  }
}

package io.octex.files.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.lattice.column.Literal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows of a CSV or TSV file, below its header. Blank rows are passed over. */
public final class CsvRecords {
  /**
   * The library lets a quote that is never closed swallow the rest of the file. This line is added
   * after the last, and comes back as a row only if nothing swallowed it.
   */
  private static final String END = "\uffff";

  /** PostgreSQL, MySQL and Hive write \N. */
  private static final Pattern NULL = Pattern.compile("\\s*|\\\\N");

  private final OpenFile file;
  private final CsvDialect dialect;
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
    this.dialect = CsvDialect.of(file, usual);
    this.parser = dialect.newParser();
    String lastLine = dialect.lineEnd() + END + dialect.lineEnd();
    parser.beginParsing(
        TextFiles.decode(
            new SequenceInputStream(
                TextFiles.bytes(file), new ByteArrayInputStream(lastLine.getBytes(UTF_8)))));
    this.header = advance() ? Stream.of(fields).map(String::strip).toList() : List.of();
  }

  /** The names in the first line, were it a header. */
  public static List<String> firstFields(OpenFile file) throws IOException {
    return CsvDialect.of(file, ',').firstFields().stream().map(String::strip).toList();
  }

  char delimiter() {
    return dialect.delimiter();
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
        // The parser cuts at line feeds, so a CRLF leaves its CR in the last field.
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
                  + CsvDialect.MAX_COLUMNS
                  + " fields or one of more than "
                  + CsvDialect.MAX_VALUE_CHARS
                  + " characters",
              e);
    }
  }

  /** Whether a field stands for null. */
  public static boolean isNull(String field) {
    return NULL.matcher(field).matches();
  }
}

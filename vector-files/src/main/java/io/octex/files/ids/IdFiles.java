package io.octex.files.ids;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnNames;
import io.octex.files.column.InputColumn;
import io.octex.files.formats.Formats;
import io.octex.files.formats.csv.CsvFormat;
import io.octex.files.formats.csv.CsvRecords;
import io.octex.files.formats.parquet.ParquetFormat;
import io.octex.files.formats.parquet.ParquetIdList;
import io.octex.files.io.DataFile;
import io.octex.files.io.Location;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.listing.FileListing;
import io.octex.files.row.BadRow;
import io.octex.files.row.Row;
import io.octex.files.row.RowId;
import io.octex.files.row.WholeNumbers;
import io.octex.files.spi.Format;
import io.octex.files.spi.Piece;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * Reads lists of ids to allow, deny or delete. An id that was misread would match nothing and go
 * unnoticed, so whatever is in doubt is refused.
 */
public final class IdFiles {
  private static final Pattern PADDED_OR_QUOTED = Pattern.compile("(?s)\\h.*|.*\\h|\".*\"|'.*'");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final Pattern CSV_SYNTAX = Pattern.compile("[,;\"]");

  /** Fields, as in 0,doc-0 or a printed frame. The comma in "Smith, John" does not count. */
  private static final Pattern TABLE_ROW =
      Pattern.compile("[,;](?! )|\"[,;]| \\| |^\\d+(?:[,;]| {2})");

  private static final String TABLE_ADVICE =
      "give one id a line, or CSV with a header that calls the ids' column id, or Parquet";

  private final Ids ids;
  private final RowId id = new RowId();

  private IdFiles(IdType type) {
    this.ids = new Ids(type);
  }

  /**
   * The ids in file order, repeats included. There may be none.
   *
   * @param location UTF-8 text with one id a line, CSV with a column called id, or Parquet; a file,
   *     a folder or a glob
   * @param type the type of the index's ids
   * @throws InvalidInputException if an entry cannot be such an id, or the text is another table
   */
  public static Ids read(String location, IdType type, Configuration hadoop) throws IOException {
    IdFiles list = new IdFiles(type);
    for (DataFile file : FileListing.list(Location.parse(location, hadoop), hadoop)) {
      Optional<Format> format = Formats.find(file, hadoop);
      if (format.isEmpty() || format.get() instanceof CsvFormat) {
        OpenFile.read(file, "text", hadoop, text -> list.addText(text, format.isPresent()));
      } else if (format.get() instanceof ParquetFormat parquet) {
        OpenFile.read(file, parquet.title(), hadoop, list::addParquet);
      } else {
        throw file.location().invalid("this kind of file is no list of ids; " + TABLE_ADVICE);
      }
    }
    return list.ids;
  }

  private Ids addText(OpenFile file, boolean namedCsv) throws IOException {
    List<String> first = CsvRecords.firstFields(file);
    // In a plain list of strings, a first line that only says id is an id like any other.
    boolean header =
        first.stream().anyMatch(ColumnNames::isUsualId)
            && (namedCsv || first.size() > 1 || ids.type() != IdType.STRING);
    return header ? addCsv(file) : addLines(file, file.location().hasExtension(".csv"));
  }

  private Ids addLines(OpenFile file, boolean csv) throws IOException {
    BufferedReader lines = new BufferedReader(TextFiles.decode(TextFiles.bytes(file)));
    String firstLine = null;
    boolean table = true;
    long number = 1;
    for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
      // Any line may have a byte order mark, since files are joined with cat.
      String text = line.startsWith("\ufeff") ? line.substring(1) : line;
      if (!text.isBlank()) {
        firstLine = firstLine == null ? text : firstLine;
        table = table && TABLE_ROW.matcher(text).find();
        parseText(text, csv);
        add(file, "line", number);
      }
    }
    if (table && firstLine != null) {
      throw file.invalid(
          String.format(
              "this is a table, since every line has several fields, as in '%.50s'; %s",
              firstLine, TABLE_ADVICE));
    }
    return ids;
  }

  private Ids addCsv(OpenFile file) throws IOException {
    CsvRecords records = new CsvRecords(file, ',');
    List<InputColumn> columns =
        records.header().stream()
            .map(name -> new InputColumn(name, InputColumn.Kind.INTEGER_OR_STRING))
            .toList();
    int column = columns.indexOf(new ColumnChoice(file.location().toString(), columns).listedIds());
    while (records.advance()) {
      Optional<String> fault = records.fault();
      id.clear();
      if (fault.isPresent()) {
        id.reject(fault.get());
      } else if (CsvRecords.isNull(records.field(column))) {
        id.rejectNull();
      } else {
        parseText(records.field(column), false);
      }
      add(file, "line", records.line());
    }
    return ids;
  }

  private void parseText(String text, boolean csvLine) {
    id.clear();
    if (ids.type() != IdType.STRING) {
      parse(text.strip());
    } else if (CONTROL.matcher(text).find() || (csvLine && CSV_SYNTAX.matcher(text).find())) {
      id.reject("the line holds a separator, a quote or a control character; " + TABLE_ADVICE);
    } else if (PADDED_OR_QUOTED.matcher(text).matches()) {
      id.reject(
          "the id has spaces or quotes around it; remove them, or use Parquet if they belong to it");
    } else {
      parse(text);
    }
  }

  private Ids addParquet(OpenFile file) throws IOException {
    ParquetIdList list = new ParquetIdList(file);
    InputColumn chosen = list.column();
    if (chosen.kind() == InputColumn.Kind.FLOAT && ids.type() == IdType.STRING) {
      throw file.invalid("the index has string ids, but the list has " + chosen);
    }
    IdType stored = list.type();
    Row row = new Row();
    long number = 0;
    for (Piece piece : list.pieces()) {
      try (OpenFile reading = file.reopen()) {
        Piece.Cursor cursor = piece.source().open(reading);
        for (long left = piece.rows(); left > 0; left--) {
          row.clear();
          cursor.next(row);
          id.clear();
          String fault = row.id().fault();
          if (fault == null) {
            parse(row.id().text(stored));
          } else {
            id.reject(fault);
          }
          add(file, "row", number++);
        }
      }
    }
    return ids;
  }

  private void parse(String text) {
    if (ids.type() == IdType.STRING) {
      id.set(text);
      return;
    }
    Optional<BigInteger> whole = WholeNumbers.parseInFull(text);
    if (whole.isPresent()) {
      id.set(whole.get(), ids.type());
    } else {
      id.reject(
          String.format(
              "'%.50s' is not written as an integer, and the index has integer ids%s",
              text, TABLE_ROW.matcher(text).find() ? "; " + TABLE_ADVICE : ""));
    }
  }

  private void add(OpenFile file, String unit, long number) {
    String fault = id.fault();
    if (fault != null) {
      throw new InvalidInputException(
          new BadRow(file.location().toString(), unit + " " + number, fault).message());
    }
    id.addTo(ids);
  }
}

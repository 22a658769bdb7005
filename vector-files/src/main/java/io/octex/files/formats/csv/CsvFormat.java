package io.octex.files.formats.csv;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnSample;
import io.octex.files.column.ColumnSample.Value;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.row.IdKind;
import io.octex.files.row.WholeNumbers;
import io.octex.files.spi.Format;
import io.octex.files.spi.Piece;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * CSV and TSV with a header and a column of vectors as text. Inspecting a file takes a pass over
 * it. It is one piece, since a quoted value may hold line breaks.
 */
public final class CsvFormat implements Format {
  private static final List<String> EXTENSIONS = TextFiles.extensions(List.of(".csv", ".tsv"));
  private static final int NO_COLUMN = -1;

  @Override
  public String title() {
    return "CSV";
  }

  @Override
  public List<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    List<InputColumn> offered = sampleColumns(file, columns);
    if (offered.isEmpty()) {
      return Optional.empty();
    }
    ColumnChoice.Chosen chosen =
        new ColumnChoice(file.location().toString(), offered).choose(columns);
    int vector = offered.indexOf(chosen.vector());
    int id = chosen.id().map(offered::indexOf).orElse(NO_COLUMN);

    CsvRecords records = new CsvRecords(file);
    CsvIds ids = new CsvIds(columns.prefersStringIds());
    CsvColumns values = new CsvColumns(file, records.delimiter(), offered, columns);
    // pandas and R write a frame's index as a first column without a name.
    boolean unnamedIndex =
        columns.id() == null && id == NO_COLUMN && records.header().get(0).isEmpty();
    boolean whole = true;
    boolean begun = false;
    long rows = 0;
    for (; records.advance(); rows++) {
      whole = records.fault().isEmpty() && !isCut(records.field(vector));
      String text = whole ? records.field(vector).stripLeading() : "";
      if (text.startsWith("[")) {
        // Only rows with a vector count towards the types. The others, such as a repeated
        // header, are bad rows.
        begun = true;
        values.observe(records);
        if (id != NO_COLUMN) {
          ids.observe(records.field(id));
        } else if (unnamedIndex && !records.field(0).equals(Long.toString(rows))) {
          throw file.invalid(ColumnChoice.idsCouldBeIn(offered.get(0).toString()));
        }
      } else if (!begun && !CsvIds.isMissing(text) && Character.isLetter(text.charAt(0))) {
        throw file.invalid(
            "line " + records.line() + " looks like the header; remove the lines above it");
      }
    }
    if (!whole) {
      throw file.invalid("the file is cut off, or its last line is not a row of the table");
    }
    IdKind kind = id == NO_COLUMN ? IdKind.POSITIONS : ids.kind();
    List<Piece> pieces = List.of(piece(rows, vector, id, kind, values.places()));
    return Optional.of(
        new Contents(
            Piece.commonestLength(file, pieces), kind, chosen.names(), pieces, values.found()));
  }

  private static boolean isCut(String vector) {
    return vector.startsWith("[") && vector.lastIndexOf(']') < 0;
  }

  private static Piece piece(
      long rows, int vector, int id, IdKind ids, Map<Integer, Integer> places) {
    return new Piece(
        rows,
        file -> {
          CsvRecords records = new CsvRecords(file);
          return row -> {
            if (!records.advance()) {
              throw new EOFException("it has fewer rows than when it was opened");
            }
            row.setLine(records.line());
            Optional<String> fault = records.fault();
            if (fault.isPresent()) {
              row.reject(fault.get());
              return;
            }
            String text = records.field(vector);
            row.addText(CsvRecords.isNull(text) ? "" : text);
            if (id != NO_COLUMN) {
              CsvIds.read(records.field(id), ids, row.id());
            }
            places.forEach((number, place) -> row.setColumn(number, records.value(place)));
          };
        });
  }

  /** Nothing if the file has no rows. */
  private static List<InputColumn> sampleColumns(OpenFile file, Columns requested)
      throws IOException {
    CsvRecords records = new CsvRecords(file);
    List<String> header = records.header();
    if (!header.isEmpty() && header.get(0).matches("(?i)sep=.?")) {
      throw file.invalid("remove the first line, sep=; the header shows which separator is used");
    }
    for (String name : header) {
      if (name.startsWith("[") && (isCut(name) || Value.ofText(name) != Value.STRING)) {
        throw file.invalid("the first line holds a vector; put a line of column names above it");
      }
    }
    List<ColumnSample> samples = Stream.generate(ColumnSample::new).limit(header.size()).toList();
    String firstFault = null;
    int whole = 0;
    for (int i = 0; i < ColumnSample.ROWS && records.advance(); i++) {
      Optional<String> fault = records.fault();
      if (fault.isEmpty()) {
        whole++;
        for (int column = 0; column < header.size(); column++) {
          add(records.field(column), samples.get(column));
        }
      } else if (firstFault == null) {
        firstFault = "line " + records.line() + ": " + fault.get();
      }
    }
    if (whole == 0 && firstFault != null) {
      throw file.invalid(
          firstFault
              + "; the first line must name the columns, and a value with commas needs quotes");
    }
    List<InputColumn> columns = new ArrayList<>();
    for (int i = 0; whole > 0 && i < header.size(); i++) {
      String name = header.get(i).isEmpty() ? "Unnamed: " + i : header.get(i);
      columns.add(samples.get(i).column(List.of(name), name.equalsIgnoreCase(requested.vector())));
    }
    return columns;
  }

  private static void add(String field, ColumnSample sample) throws IOException {
    if (WholeNumbers.isNumber(field)) {
      sample.add(field.contains(".") ? Value.FLOAT : Value.INTEGER);
    } else if (!CsvRecords.isNull(field)) {
      sample.addText(field);
    }
  }
}

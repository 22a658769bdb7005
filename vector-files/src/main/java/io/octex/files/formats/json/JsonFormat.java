package io.octex.files.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.column.ColumnChoice;
import io.octex.files.column.ColumnSample;
import io.octex.files.column.ColumnSample.Value;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.OpenFile;
import io.octex.files.io.TextFiles;
import io.octex.files.row.JsonVectors;
import io.octex.files.row.WholeNumbers;
import io.octex.files.spi.Format;
import io.octex.files.spi.Piece;
import io.octex.files.value.MatchedColumns;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * JSON with an object for each row, on a line each or in one array. Such a file states neither its
 * rows nor its types, so inspecting it takes a pass over the text, in which only the ids and the
 * requested columns are parsed.
 */
public final class JsonFormat implements Format {
  public static final List<String> PLAIN_EXTENSIONS = List.of(".jsonl", ".ndjson", ".json");

  private static final List<String> EXTENSIONS = TextFiles.extensions(PLAIN_EXTENSIONS);

  @Override
  public String title() {
    return "JSON";
  }

  @Override
  public List<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public boolean omitsNulls() {
    return true;
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    List<InputColumn> offered = sampleColumns(file);
    if (offered.isEmpty()) {
      return Optional.empty();
    }
    ColumnChoice.Chosen chosen =
        new ColumnChoice(file.location().toString(), offered).choose(columns);
    List<String> id = chosen.id().map(InputColumn::path).orElse(null);
    JsonColumns values = new JsonColumns(file, columns);
    JsonScan scan = new JsonScan(file, id, values);
    List<JsonScan.Run> runs = scan.run();
    MatchedColumns found = values.found(offered);
    JsonRow fields = new JsonRow(chosen.vector().path(), id, values.numbers(offered));
    List<Piece> pieces = runs.stream().map(run -> piece(run.start(), run.rows(), fields)).toList();
    return Optional.of(
        new Contents(
            Piece.commonestLength(file, pieces), scan.ids(), chosen.names(), pieces, found));
  }

  private static Piece piece(JsonRecords.Position start, long rows, JsonRow fields) {
    return new Piece(
        rows,
        file -> {
          JsonRecords records = JsonRecords.open(file, start);
          return row -> {
            if (!records.advance()) {
              throw new EOFException("it has fewer rows than when it was opened");
            }
            fields.read(records, row);
          };
        });
  }

  /** Nothing if the file has no rows. */
  private static List<InputColumn> sampleColumns(OpenFile file) throws IOException {
    Map<List<String>, ColumnSample> samples = new LinkedHashMap<>();
    Set<List<String>> objects = new HashSet<>();
    JsonRecords records = JsonRecords.open(file, JsonRecords.Position.START);
    String firstFault = null;
    int rows = 0;
    for (; rows < ColumnSample.ROWS && records.advance(); rows++) {
      Map<List<String>, Value> own = new LinkedHashMap<>();
      Optional<String> fault =
          records.parse(
              (path, value) -> {
                if (value.hasToken(JsonToken.START_OBJECT)) {
                  objects.add(List.copyOf(path));
                } else {
                  own.put(List.copyOf(path), valueOf(value));
                }
                return true;
              });
      if (fault.isEmpty() && !own.isEmpty()) {
        own.forEach(
            (path, value) -> samples.computeIfAbsent(path, key -> new ColumnSample()).add(value));
      } else if (firstFault == null) {
        firstFault = "at line " + records.line() + ", " + fault.orElse("the object is empty");
      }
    }
    if (samples.isEmpty() && firstFault != null) {
      throw new IOException(
          "each line must be one object, or the file one array of objects, in UTF-8; "
              + firstFault);
    }
    if (rows == 1 && isWholeFrame(samples.keySet())) {
      throw file.invalid(
          "the file holds a whole table in one object; save it with orient=\"records\"");
    }
    // An object that is null in some rows is not a column beside its own fields.
    return samples.entrySet().stream()
        .map(sample -> sample.getValue().column(sample.getKey(), false))
        .filter(
            column -> column.kind() != InputColumn.Kind.OTHER || !objects.contains(column.path()))
        .toList();
  }

  /** pandas writes {"columns": [], "data": []} on request, and {"v": {"0": []}} by default. */
  private static boolean isWholeFrame(Set<List<String>> paths) {
    return paths.containsAll(List.of(List.of("columns"), List.of("data")))
        || (!paths.isEmpty()
            && paths.stream()
                .allMatch(path -> path.size() == 2 && WholeNumbers.isNumber(path.get(1))));
  }

  private static Value valueOf(JsonParser value) throws IOException {
    return switch (value.currentToken()) {
      case START_ARRAY ->
          switch (JsonVectors.numbersIn(value)) {
            case FLOATS -> Value.FLOAT_LIST;
            case INTEGERS -> Value.INTEGER_LIST;
            case QUOTED -> Value.QUOTED_LIST;
            case NONE -> Value.OTHER_LIST;
          };
      case VALUE_STRING -> Value.ofText(value.getText());
      case VALUE_NUMBER_INT -> Value.INTEGER;
      case VALUE_NUMBER_FLOAT -> Value.FLOAT;
      case VALUE_TRUE, VALUE_FALSE -> Value.BOOLEAN;
      default -> Value.NULL;
    };
  }
}

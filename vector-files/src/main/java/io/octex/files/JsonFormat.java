package io.octex.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.EOFException;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * JSON Lines, with an object on each line. Such a file states neither its rows nor its types, so
 * inspecting it takes a pass over the text, in which only the ids are parsed.
 */
final class JsonFormat implements Format {
  /** How many lines have a say in a file's columns. */
  private static final int SAMPLED_LINES = 100;

  static final List<String> PLAIN_EXTENSIONS = List.of(".jsonl", ".ndjson", ".json");

  private static final List<String> EXTENSIONS =
      PLAIN_EXTENSIONS.stream()
          .flatMap(
              plain ->
                  Stream.concat(Stream.of(""), JsonLines.COMPRESSIONS.keySet().stream())
                      .map(plain::concat))
          .toList();

  @Override
  public String title() {
    return "JSON Lines";
  }

  @Override
  public List<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public Optional<Contents> inspect(OpenFile file, Columns columns, Role role) throws IOException {
    List<ColumnChoice.Column> offered = sampleColumns(file);
    if (offered.isEmpty()) {
      return Optional.empty();
    }
    Columns chosen = new ColumnChoice(file.location().toString(), offered).choose(columns);
    JsonScan scan = new JsonScan(file, chosen.id());
    List<JsonScan.Run> runs = scan.run();
    JsonRow fields = new JsonRow(Objects.requireNonNull(chosen.vector()), chosen.id());
    List<Piece> pieces = runs.stream().map(run -> piece(run.start(), run.rows(), fields)).toList();
    return Optional.of(
        new Contents(Piece.commonestLength(file, pieces), scan.ids(), chosen, pieces));
  }

  private static Piece piece(JsonLines.Place start, long rows, JsonRow fields) {
    return new Piece(
        rows,
        file -> {
          JsonLines lines = new JsonLines(file, start);
          return row -> {
            if (!lines.advance()) {
              throw new EOFException("it has fewer lines than when it was opened");
            }
            fields.read(lines, row);
          };
        });
  }

  /** Nothing if the file is blank. */
  private static List<ColumnChoice.Column> sampleColumns(OpenFile file) throws IOException {
    Map<String, ColumnChoice.Kind> kinds = new LinkedHashMap<>();
    JsonLines lines = new JsonLines(file, JsonLines.Place.START);
    String firstFault = null;
    for (int i = 0; i < SAMPLED_LINES && lines.advance(); i++) {
      Map<String, ColumnChoice.Kind> own = new LinkedHashMap<>();
      Optional<String> fault =
          lines.parse(
              (name, value) -> {
                own.put(name, kindOf(value));
                return true;
              });
      if (fault.isEmpty() && !own.isEmpty()) {
        // Kinds are declared from the most telling to the least, and a null tells nothing.
        own.forEach(
            (name, kind) ->
                kinds.merge(name, kind, BinaryOperator.minBy(Comparator.naturalOrder())));
      } else if (firstFault == null) {
        firstFault = "at line " + lines.line() + ", " + fault.orElse("the object is empty");
      }
    }
    if (kinds.isEmpty() && firstFault != null) {
      throw new IOException("each line must be one object, in UTF-8; " + firstFault);
    }
    return kinds.entrySet().stream()
        .map(kind -> new ColumnChoice.Column(kind.getKey(), kind.getValue()))
        .toList();
  }

  private static ColumnChoice.Kind kindOf(JsonParser value) throws IOException {
    if (value.hasToken(JsonToken.VALUE_STRING) || value.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      return ColumnChoice.Kind.INTEGER_OR_STRING;
    }
    ColumnChoice.Kind kind = ColumnChoice.Kind.OTHER;
    if (value.hasToken(JsonToken.START_ARRAY)) {
      while (value.nextToken() != JsonToken.END_ARRAY) {
        if (value.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
          kind = ColumnChoice.Kind.FLOAT_LIST;
        } else if (value.hasToken(JsonToken.VALUE_NUMBER_INT) && kind == ColumnChoice.Kind.OTHER) {
          kind = ColumnChoice.Kind.INTEGER_LIST;
        }
        value.skipChildren();
      }
    }
    return kind;
  }
}

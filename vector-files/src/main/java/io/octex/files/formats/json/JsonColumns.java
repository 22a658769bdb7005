package io.octex.files.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.column.ValueRequest;
import io.octex.files.io.OpenFile;
import io.octex.files.value.FoundType;
import io.octex.files.value.InferredType;
import io.octex.files.value.JsonValues;
import io.octex.files.value.MatchedColumns;
import io.octex.files.value.TypeGuess;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the JSON fields that are stored with each id, and infers their types. All rows are read,
 * since a row may leave out a field that is null.
 */
final class JsonColumns {
  private final OpenFile file;
  private final Columns requested;
  private final Map<String, ValueRequest> requests = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<List<String>, TypeGuess> types = new LinkedHashMap<>();
  private final Set<List<String>> objects = new HashSet<>();

  JsonColumns(OpenFile file, Columns requested) {
    this.file = file;
    this.requested = requested;
    requested.values().forEach(request -> requests.put(request.name(), request));
  }

  boolean isEmpty() {
    return requests.isEmpty();
  }

  /** Reads the current value if it belongs to a requested column. */
  void observe(List<String> path, JsonParser value, long line) throws IOException {
    ValueRequest request = requests.get(path.size() == 1 ? path.get(0) : column(path).name());
    if (request == null) {
      return;
    }
    if (value.hasToken(JsonToken.START_OBJECT)) {
      objects.add(List.copyOf(path));
      return;
    }
    TypeGuess guess = types.get(path);
    if (guess == null) {
      guess = new TypeGuess(request);
      types.put(List.copyOf(path), guess);
    }
    if (request.type() == null) {
      Object read = JsonValues.read(value);
      InferredType own =
          JsonValues.typeOf(read)
              .orElseThrow(
                  () ->
                      MatchedColumns.unsupported(
                          file.location() + ", line " + line,
                          request.name(),
                          "list of floats, booleans, objects, lists or mixed values"));
      guess.observeJson(read, own, () -> file.location() + ": line " + line);
    }
  }

  /** The paths of the requested columns that the file has, by their numbers in a row. */
  Map<List<String>, Integer> numbers(List<InputColumn> sampled) {
    Map<List<String>, Integer> numbers = new HashMap<>();
    MatchedColumns.choose(source(), columns(sampled), requested)
        .forEach((number, column) -> numbers.put(column.path(), number));
    return numbers;
  }

  MatchedColumns found(List<InputColumn> sampled) {
    for (List<String> path : objects) {
      boolean wrapsList =
          types.keySet().stream()
              .anyMatch(
                  inner -> !inner.equals(path) && column(inner).name().equals(column(path).name()));
      if (!wrapsList) {
        MatchedColumns.choose(
            source(), sampled, requested); // This names the fields, if the sample has them.
        throw MatchedColumns.unsupported(source(), column(path).name(), "object");
      }
    }
    return MatchedColumns.of(
        source(),
        columns(sampled),
        requested,
        column ->
            Optional.<FoundType>ofNullable(types.get(column.path()))
                .or(() -> Optional.of(InferredType.NOTHING)));
  }

  /**
   * A field that is an object in some rows and null in others is not a column beside its own
   * fields.
   */
  private List<InputColumn> columns(List<InputColumn> sampled) {
    Map<List<String>, InputColumn> all = new LinkedHashMap<>();
    sampled.forEach(column -> all.put(column.path(), column));
    types.keySet().forEach(path -> all.putIfAbsent(path, column(path)));
    all.keySet().removeAll(objects);
    return List.copyOf(all.values());
  }

  private String source() {
    return file.location().toString();
  }

  private static InputColumn column(List<String> path) {
    return new InputColumn(path, InputColumn.Kind.OTHER, "JSON", false);
  }
}

package io.octex.files.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.octex.files.row.IdKind;
import io.octex.files.row.JsonSyntax;
import io.octex.files.row.JsonVectors;
import io.octex.files.row.Row;
import io.octex.files.row.RowId;
import io.octex.files.row.WholeNumbers;
import io.octex.files.value.BadValue;
import io.octex.files.value.JsonValues;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The paths of the JSON fields that make a row. Without {@code id}, ids are positions.
 *
 * @param columns the number in a row of each field that is stored with the id
 */
record JsonRow(List<String> vector, @Nullable List<String> id, Map<List<String>, Integer> columns)
    implements Serializable {
  private static final BadValue IS_VECTOR = new BadValue("holds the vector");

  void read(JsonRecords records, Row row) throws IOException {
    boolean[] found = new boolean[2];
    Optional<String> fault =
        records.parse(
            (path, value) -> {
              if (path.equals(vector)) {
                found[0] = true;
                JsonVectors.read(value, row);
              } else if (path.equals(id)) {
                found[1] = true;
                readId(value, row.id());
              }
              Integer number = columns.isEmpty() ? null : columns.get(path);
              if (number != null) {
                row.setColumn(number, path.equals(vector) ? IS_VECTOR : JsonValues.read(value));
              }
              return true;
            });
    if (fault.isPresent()) {
      row.clear();
      row.reject(fault.get());
    } else if (!found[0]) {
      row.reject(lacks(vector));
    } else if (id != null && !found[1]) {
      row.reject(lacks(id));
    }
    row.setLine(records.line());
  }

  /** Nothing for a value that is no id. */
  static Optional<IdKind> kindOfId(JsonParser value) throws IOException {
    if (value.hasToken(JsonToken.VALUE_STRING)) {
      return Optional.of(IdKind.STRING);
    }
    if (value.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      return IdKind.ofInteger(value.getBigIntegerValue());
    }
    return value.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
        ? WholeNumbers.parse(value.getText()).flatMap(IdKind::ofInteger)
        : Optional.empty();
  }

  private static void readId(JsonParser value, RowId id) throws IOException {
    if (value.hasToken(JsonToken.VALUE_NULL)) {
      id.rejectNull();
    } else if (value.hasToken(JsonToken.VALUE_STRING)) {
      id.set(value.getText());
    } else if (kindOfId(value).isPresent()) {
      id.set(WholeNumbers.parse(value.getText()).orElseThrow().longValue());
    } else {
      id.reject("the id is " + JsonSyntax.describe(value) + ", not a 64-bit integer or a string");
    }
  }

  private static String lacks(List<String> path) {
    return "the line has no '" + String.join(".", path) + "'";
  }
}

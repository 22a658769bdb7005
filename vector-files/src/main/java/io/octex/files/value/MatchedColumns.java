package io.octex.files.value;

import io.octex.files.column.ColumnChoice;
import io.octex.files.column.Columns;
import io.octex.files.column.InputColumn;
import io.octex.files.io.Location;
import io.octex.lattice.data.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What a file or table has of the columns whose values were requested.
 *
 * @param types of those that it has, by their numbers among the requests
 * @param offered all its columns, as a message lists them; empty for a format without columns, or
 *     if it has all that were requested
 * @param names of all its columns
 */
public record MatchedColumns(Map<Integer, FoundType> types, String offered, List<String> names) {
  public static final MatchedColumns NONE = new MatchedColumns(Map.of(), "", List.of());

  /** The columns that the requests name, by the requests' numbers. */
  public static Map<Integer, InputColumn> choose(
      String source, List<InputColumn> columns, Columns requested) {
    ColumnChoice choice = new ColumnChoice(source, columns);
    Map<Integer, InputColumn> chosen = new TreeMap<>();
    for (int i = 0; i < requested.values().size(); i++) {
      String name = requested.values().get(i).name();
      Optional<InputColumn> column = choice.valueColumn(name);
      if (column.isPresent()) {
        chosen.put(i, column.get());
      } else {
        refuseStruct(source, columns, name);
      }
    }
    return chosen;
  }

  /** {@code typeOf} gives nothing for a column that cannot be stored. */
  public static MatchedColumns of(
      String source,
      List<InputColumn> columns,
      Columns requested,
      Function<InputColumn, Optional<? extends FoundType>> typeOf) {
    Map<Integer, FoundType> types = new TreeMap<>();
    choose(source, columns, requested)
        .forEach(
            (number, column) ->
                types.put(
                    number,
                    typeOf
                        .apply(column)
                        .orElseThrow(() -> unsupported(source, column.name(), column.type()))));
    return new MatchedColumns(
        types,
        types.size() == requested.values().size() ? "" : InputColumn.describe(columns),
        columns.stream().map(InputColumn::name).toList());
  }

  public static InvalidInputException unsupported(String source, String name, String type) {
    return new InvalidInputException(
        Location.oneLine(
            String.format(
                "%s: column '%s' has the type %.200s, which cannot be stored; a column holds booleans, numbers, strings, dates, timestamps, or lists of strings or integers",
                source, name, type)));
  }

  public static InvalidInputException missing(String source, String name, String offered) {
    return new InvalidInputException(
        Location.oneLine(
            source
                + ": there is no column '"
                + name
                + "'; "
                + (offered.isEmpty()
                    ? "this format has no columns, and no folder above it is called "
                        + name
                        + "=VALUE"
                    : "the columns are " + offered)));
  }

  private static void refuseStruct(String source, List<InputColumn> columns, String name) {
    List<InputColumn> fields =
        columns.stream()
            .filter(
                column ->
                    column.path().size() > 1
                        && column.name().regionMatches(true, 0, name + ".", 0, name.length() + 1))
            .toList();
    if (!fields.isEmpty()) {
      throw new InvalidInputException(
          Location.oneLine(
              source
                  + ": column '"
                  + name
                  + "' is a struct, which cannot be stored; name its fields, such as "
                  + InputColumn.describe(fields)));
    }
  }
}

package io.octex.files.column;

import io.octex.files.io.Location;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds a table's columns by name, and words the errors about them.
 *
 * @param source the file or table, as messages name it
 */
record ColumnLookup(String source, List<InputColumn> columns) {
  InputColumn named(String name, Predicate<InputColumn> suits, String expected, OptionName option) {
    List<InputColumn> matches = matching(name);
    if (matches.size() > 1) {
      throw ambiguous("'" + name + "'", matches, option);
    }
    List<InputColumn> usable = where(suits);
    String advice =
        usable.isEmpty()
            ? "no column suits " + option + " among " + InputColumn.describe(columns)
            : option + " can be " + InputColumn.describe(usable);
    if (matches.isEmpty()) {
      throw invalid("there is no column '" + name + "'; " + advice);
    }
    InputColumn match = matches.get(0);
    if (!suits.test(match)) {
      throw invalid(
          "column '"
              + match.name()
              + "' is not "
              + expected
              + " but "
              + match.type()
              + "; "
              + advice);
    }
    return match;
  }

  /** The exact spelling wins over another letter case, and a top-level name over a dotted one. */
  List<InputColumn> matching(String name) {
    List<InputColumn> matches = where(column -> column.name().equals(name));
    if (matches.isEmpty()) {
      matches = where(column -> ColumnNames.matchesName(column, name));
    }
    List<InputColumn> topLevel = matches.stream().filter(column -> !column.isNested()).toList();
    return topLevel.isEmpty() ? matches : topLevel;
  }

  InvalidInputException ambiguous(String role, List<InputColumn> candidates, OptionName option) {
    return invalid(
        "several columns could be "
            + role
            + ": "
            + InputColumn.describe(candidates)
            + "; choose with "
            + option);
  }

  InvalidInputException invalid(String problem) {
    return new InvalidInputException(Location.oneLine(source + ": " + problem));
  }

  List<InputColumn> where(Predicate<InputColumn> condition) {
    return columns.stream().filter(condition).toList();
  }
}

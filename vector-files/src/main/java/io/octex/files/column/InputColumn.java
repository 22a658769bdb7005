package io.octex.files.column;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A column, at any depth.
 *
 * @param path the names of the structs around it, and then its own
 * @param type what messages call its type
 * @param text whether its values are strings, even if each spells a list
 */
public record InputColumn(List<String> path, Kind kind, String type, boolean text) {
  private static final int MAX_LISTED_COLUMNS = 20;

  /** What a column's type makes it fit for. */
  public enum Kind {
    FLOAT_LIST("list of floats"),
    INTEGER_LIST("list of integers"),
    /** Text that shows numbers in a form that is not read. It may still be the vector. */
    UNREADABLE_LIST("numbers as text"),
    INTEGER_OR_STRING("integer or string"),
    /** Its whole values can be ids. */
    FLOAT("float"),
    OTHER("another type");

    private final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  public InputColumn {
    path = List.copyOf(path);
  }

  /** A top-level column. */
  public InputColumn(String name, Kind kind) {
    this(List.of(name), kind, kind.description, false);
  }

  /** The dotted name, without the {@code list} that BigQuery puts around a list. */
  public String name() {
    boolean wrapped = isNested() && leaf().equals("list");
    return String.join(".", wrapped ? path.subList(0, path.size() - 1) : path);
  }

  String leaf() {
    return path.get(path.size() - 1);
  }

  boolean isNested() {
    return path.size() > 1;
  }

  boolean isList() {
    return kind == Kind.FLOAT_LIST || kind == Kind.INTEGER_LIST || kind == Kind.UNREADABLE_LIST;
  }

  /** A list by its type, at the top level. */
  boolean isPlainList() {
    return isList() && !text && !isNested();
  }

  public boolean canBeId() {
    return kind == Kind.INTEGER_OR_STRING || kind == Kind.FLOAT;
  }

  @Override
  public String toString() {
    return name() + " (" + type + ")";
  }

  /** The columns as a message lists them. */
  public static String describe(List<InputColumn> columns) {
    int more = columns.size() - MAX_LISTED_COLUMNS;
    return columns.stream()
        .limit(MAX_LISTED_COLUMNS)
        .map(column -> String.format("%.120s", column))
        .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
  }
}

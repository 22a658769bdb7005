package io.octex.files.column;

import io.octex.files.io.Location;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Conversion;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are to be read with each id.
 *
 * @param type what to convert its values to; null for the type that the input has
 * @param prefersString whether text that states no type stays a string, even if it looks like a
 *     number or a date
 * @param live the type of the live version's column of this name, unless the user gave one
 */
public record ValueRequest(
    String name, @Nullable ColumnType type, boolean prefersString, @Nullable ColumnType live) {
  private static final int MAX_NAME_LENGTH = 255;
  private static final Pattern TYPED = Pattern.compile("(?s)(.+):\\s*(\\w[\\w(,)<> ]{0,40})");

  public ValueRequest {
    InvalidInputException.checkRange(
        "the length of a column's name", name.length(), 1, MAX_NAME_LENGTH);
    InvalidInputException.check(
        name.codePoints()
            .noneMatch(
                c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE),
        Location.oneLine(
            "the column name '" + name + "' holds a character that cannot be printed"));
  }

  public ValueRequest(String name, @Nullable ColumnType type) {
    this(name, type, false, null);
  }

  /** Takes NAME or NAME:TYPE. A colon that is not followed by a type belongs to the name. */
  public static ValueRequest parse(String text) {
    Matcher typed = TYPED.matcher(text);
    Optional<ColumnType> type =
        typed.matches() ? ColumnType.named(typed.group(2).replace(" ", "")) : Optional.empty();
    return type.isPresent()
        ? new ValueRequest(typed.group(1).strip(), type.get())
        : new ValueRequest(text, null);
  }

  /** For rows that must have a live version's column. */
  static ValueRequest of(Column column) {
    return new ValueRequest(column.name(), column.type(), false, column.type());
  }

  /**
   * Whether text is read as {@link Conversion#cast} does. That is so if the user has asked for the
   * type, and for a build that follows a live double, whose fractions have always been rounded.
   */
  public boolean isCast() {
    return type == null ? ColumnType.DOUBLE.equals(live) : live == null;
  }

  ValueRequest following(List<Column> liveColumns) {
    return liveColumns.stream()
        .filter(column -> type == null && column.name().equalsIgnoreCase(name))
        .findFirst()
        .map(column -> new ValueRequest(name, null, prefersString, column.type()))
        .orElse(this);
  }

  /** Whether queries may lack this column. A predicate then reads their ids in its place. */
  public boolean isOptionalForQueries() {
    return name.equalsIgnoreCase("id") && type == null;
  }

  /** The column that is read, where the input has it with this type. */
  public Column column(ColumnType found) {
    return new Column(name, Objects.requireNonNullElse(type, found));
  }

  /** Predicates name columns in any letter case, so names must differ in more than that. */
  static List<ValueRequest> checked(List<ValueRequest> requests) {
    InvalidInputException.checkRange(
        "the number of columns", requests.size(), 0, Limits.MAX_COLUMNS);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (ValueRequest request : requests) {
      InvalidInputException.check(
          names.add(request.name()), "the column '" + request.name() + "' is named twice");
    }
    return List.copyOf(requests);
  }
}

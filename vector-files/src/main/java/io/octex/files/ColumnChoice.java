package io.octex.files;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules that pick the vector and id columns of a table, whatever its file format. */
public final class ColumnChoice {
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

  /**
   * A column, at any depth.
   *
   * @param path the names of the structs around it, and then its own
   * @param type what messages call its type
   * @param text whether its values are strings, even if each spells a list
   */
  public record Column(List<String> path, Kind kind, String type, boolean text) {
    public Column {
      path = List.copyOf(path);
    }

    /** A top-level column. */
    public Column(String name, Kind kind) {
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

    boolean canBeId() {
      return kind == Kind.INTEGER_OR_STRING || kind == Kind.FLOAT;
    }

    @Override
    public String toString() {
      return name() + " (" + type + ")";
    }
  }

  /** The columns to read. Without an id column, ids are positions. */
  public record Chosen(Column vector, Optional<Column> id) {
    public Columns names() {
      return new Columns(id.map(Column::name).orElse(null), vector.name());
    }
  }

  private final String source;
  private final List<Column> columns;

  /** {@code source} is the file or table, as messages name it. */
  public ColumnChoice(String source, List<Column> columns) {
    this.source = source;
    this.columns = List.copyOf(columns);
  }

  public Chosen choose(Columns requested) {
    return new Chosen(vectorColumn(requested.vector()), idColumn(requested.id()));
  }

  /** The requested column, or else the only one that is evidently the vector. */
  Column vectorColumn(@Nullable String requested) {
    Column vector =
        named(
            requested == null ? findVector().name() : requested,
            Column::isList,
            "a list of numbers",
            OptionName.VECTOR_COLUMN);
    if (vector.kind() == Kind.UNREADABLE_LIST) {
      throw invalid(
          "the text of column '"
              + vector.name()
              + "' is not written as [1,2,3]; save each vector as a JSON list, or use Parquet lists");
    }
    return vector;
  }

  /**
   * The named column, or else the one called id or _id. Nothing means row positions, which an empty
   * name asks for. A name such as category_id or author.id may or may not identify a row, so the
   * user must say.
   */
  Optional<Column> idColumn(@Nullable String requested) {
    String name = requested == null ? usualIdName() : requested;
    if (name != null) {
      return name.isEmpty()
          ? Optional.empty()
          : Optional.of(
              named(name, Column::canBeId, "an integer or a string", OptionName.ID_COLUMN));
    }
    List<Column> likely = where(column -> column.canBeId() && ColumnNames.suggestsId(column));
    if (!likely.isEmpty()) {
      throw invalid(idsCouldBeIn(describe(likely)));
    }
    return Optional.empty();
  }

  /** The refusal to take positions for ids, when the ids may be in {@code place}. */
  static String idsCouldBeIn(String place) {
    return "no column is called id, but the ids could be in "
        + place
        + "; choose with "
        + OptionName.ID_COLUMN
        + ", or number the rows with "
        + OptionName.ROW_POSITIONS;
  }

  /** The column of a list of ids: its only one, or else the one called id or _id. */
  Column listedIds() {
    List<Column> matches = columns.size() == 1 ? columns : where(ColumnNames::isUsualId);
    if (matches.size() != 1 || !matches.get(0).canBeId()) {
      throw invalid(
          "a list of ids needs integers or strings, in its only column or in one called id; the columns are "
              + describe(columns));
    }
    return matches.get(0);
  }

  /** The string columns that would change the choice of the vector if they held lists. */
  public List<Column> textsThatMatter(@Nullable String requested) {
    if (requested != null) {
      return matching(requested).stream().filter(Column::text).toList();
    }
    Optional<Column> plain = standingOut(where(Column::isPlainList));
    return where(column -> column.text() && plain.filter(list -> !rivals(column, list)).isEmpty());
  }

  /**
   * A plain list is preferred to nested and textual ones only if none of them rivals it. Otherwise
   * all compete alike.
   */
  private Column findVector() {
    List<Column> lists = where(column -> column.isList() && !isPartOfSparseVector(column));
    if (lists.isEmpty()) {
      refuseColumnPerDimension();
      throw invalid("no column is a list of numbers; the columns are " + describe(columns));
    }
    List<Column> others = lists.stream().filter(list -> !list.isPlainList()).toList();
    Column vector =
        standingOut(where(Column::isPlainList))
            .filter(plain -> others.stream().noneMatch(other -> rivals(other, plain)))
            .or(() -> standingOut(lists))
            .orElseThrow(() -> ambiguous("the vectors", lists, OptionName.VECTOR_COLUMN));
    for (Column other : columns) {
      if (!lists.contains(other) && ColumnNames.outranks(other, vector)) {
        throw invalid(
            "column '"
                + other.name()
                + "' is not a list of numbers but "
                + other.type()
                + "; if the vectors are in "
                + vector
                + ", say so with "
                + OptionName.VECTOR_COLUMN);
      }
    }
    if (!ColumnNames.suggestsVector(vector)) {
      refuseColumnPerDimension();
    }
    return vector;
  }

  /** Lists of integers, such as tokens or labels, yield to one of floats with a vector's name. */
  private static Optional<Column> standingOut(List<Column> lists) {
    if (lists.size() == 1) {
      return Optional.of(lists.get(0));
    }
    List<Column> floats = lists.stream().filter(list -> list.kind() != Kind.INTEGER_LIST).toList();
    if (floats.size() != 1) {
      return Optional.empty();
    }
    Column only = floats.get(0);
    List<Column> named = lists.stream().filter(ColumnNames::suggestsVector).toList();
    return (only.isPlainList() && ColumnNames.isUsualVector(only)) || named.equals(floats)
        ? Optional.of(only)
        : Optional.empty();
  }

  /** Whether a nested or textual list could be the vector as well as the plain one. */
  private static boolean rivals(Column other, Column plain) {
    boolean floats = plain.kind() == Kind.FLOAT_LIST;
    if (floats && ColumnNames.isUsualVector(plain)) {
      return false;
    }
    return ColumnNames.suggestsVector(other)
        || !(ColumnNames.suggestsVector(plain) || (floats && other.kind() == Kind.INTEGER_LIST));
  }

  /** The values of a struct that also has indices mean nothing without them. */
  private boolean isPartOfSparseVector(Column list) {
    List<String> struct = list.path().subList(0, list.path().size() - 1);
    return list.isNested()
        && columns.stream()
            .anyMatch(
                column ->
                    column.leaf().equals("indices")
                        && column.path().subList(0, column.path().size() - 1).equals(struct));
  }

  private void refuseColumnPerDimension() {
    List<Column> series = ColumnNames.dimensions(columns);
    if (!series.isEmpty()) {
      throw invalid(
          "the table has a column for each dimension, from "
              + series.get(0)
              + " to "
              + series.get(series.size() - 1)
              + "; join them into one column of lists, or save the matrix as .npy");
    }
  }

  private @Nullable String usualIdName() {
    List<Column> matches = where(ColumnNames::isUsualId);
    if (matches.size() > 1) {
      throw ambiguous("the ids", matches, OptionName.ID_COLUMN);
    }
    return matches.isEmpty() ? null : matches.get(0).name();
  }

  private Column named(String name, Predicate<Column> suits, String expected, OptionName option) {
    List<Column> matches = matching(name);
    if (matches.size() > 1) {
      throw ambiguous("'" + name + "'", matches, option);
    }
    List<Column> usable = where(suits);
    String advice =
        usable.isEmpty()
            ? "no column suits " + option + " among " + describe(columns)
            : option + " can be " + describe(usable);
    if (matches.isEmpty()) {
      throw invalid("there is no column '" + name + "'; " + advice);
    }
    Column match = matches.get(0);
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
  private List<Column> matching(String name) {
    List<Column> matches = where(column -> column.name().equals(name));
    if (matches.isEmpty()) {
      matches = where(column -> ColumnNames.answersTo(column, name));
    }
    List<Column> topLevel = matches.stream().filter(column -> !column.isNested()).toList();
    return topLevel.isEmpty() ? matches : topLevel;
  }

  private InvalidInputException ambiguous(String role, List<Column> candidates, OptionName option) {
    return invalid(
        "several columns could be "
            + role
            + ": "
            + describe(candidates)
            + "; choose with "
            + option);
  }

  private InvalidInputException invalid(String problem) {
    return new InvalidInputException(Location.oneLine(source + ": " + problem));
  }

  private List<Column> where(Predicate<Column> condition) {
    return columns.stream().filter(condition).toList();
  }

  static String describe(List<Column> columns) {
    int more = columns.size() - MAX_LISTED_COLUMNS;
    return columns.stream()
        .limit(MAX_LISTED_COLUMNS)
        .map(column -> String.format("%.120s", column))
        .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
  }
}

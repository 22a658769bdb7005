package io.octex.files.column;

import io.octex.files.column.InputColumn.Kind;
import io.octex.files.row.JsonVectors;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells a column's type from its first values, where the file states none or only "string". */
public final class ColumnSample {
  /** How many rows are sampled. */
  public static final int ROWS = 100;

  /** Two numbers after a bracket, as NumPy, PyTorch and PostgreSQL print their arrays. */
  private static final Pattern PRINTED_ARRAY =
      Pattern.compile(
          "\\s*+(\\w++\\()?[\\[{(]++\\s*+(np\\.\\w++\\()?[-+]?[.\\d][^\\s,;\\]})]*+\\)?[\\s,;]++(np\\.\\w++\\()?[-+]?[.\\d]");

  /** The type of one value. Where a column mixes types, the one declared first decides. */
  public enum Value {
    FLOAT_LIST(Kind.FLOAT_LIST, "list of floats"),
    INTEGER_LIST(Kind.INTEGER_LIST, "list of integers"),
    FLOAT_TEXT(Kind.FLOAT_LIST, "list of floats as text"),
    INTEGER_TEXT(Kind.INTEGER_LIST, "list of integers as text"),
    UNREADABLE_TEXT(Kind.UNREADABLE_LIST, "numbers as text"),
    STRING(Kind.INTEGER_OR_STRING, "string"),
    INTEGER(Kind.INTEGER_OR_STRING, "integer"),
    FLOAT(Kind.FLOAT, "float"),
    BOOLEAN(Kind.OTHER, "boolean"),
    QUOTED_LIST(Kind.OTHER, "list of numbers in quotes"),
    OTHER_LIST(Kind.OTHER, "list without numbers"),
    NULL(Kind.OTHER, "null");

    private final Kind kind;
    private final String type;

    Value(Kind kind, String type) {
      this.kind = kind;
      this.type = type;
    }

    public static Value ofText(String text) throws IOException {
      return switch (JsonVectors.numbersIn(text)) {
        case FLOATS -> FLOAT_TEXT;
        case INTEGERS -> INTEGER_TEXT;
        case QUOTED, NONE -> PRINTED_ARRAY.matcher(text).lookingAt() ? UNREADABLE_TEXT : STRING;
      };
    }

    private boolean isListAsText() {
      return this == FLOAT_TEXT || this == INTEGER_TEXT || this == UNREADABLE_TEXT;
    }
  }

  private final Map<Value, Integer> counts = new EnumMap<>(Value.class);

  public void add(Value value) {
    counts.merge(value, 1, Integer::sum);
  }

  /** Blank text and an empty list say nothing about the type, and are not counted. */
  public void addText(String text) throws IOException {
    if (!text.isBlank() && !text.equals("[]")) {
      add(Value.ofText(text));
    }
  }

  /**
   * The column that the sampled values make. Text counts as a list only if at least half of the
   * values are lists, since a title may well be "[1]".
   *
   * @param named whether the user named it as the vector column; if so, a sample without values
   *     counts as lists
   */
  public InputColumn column(List<String> path, boolean named) {
    int lists =
        counts.entrySet().stream()
            .filter(count -> count.getKey().isListAsText())
            .mapToInt(Map.Entry::getValue)
            .sum();
    boolean prose = lists < counts.getOrDefault(Value.STRING, 0);
    Value value =
        counts.keySet().stream()
            .filter(seen -> !(prose && seen.isListAsText()))
            .findFirst()
            .orElse(named ? Value.FLOAT_TEXT : Value.STRING);
    return new InputColumn(
        path, value.kind, value.type, value.isListAsText() || value == Value.STRING);
  }
}

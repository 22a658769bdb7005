package io.octex.files.column;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a column's name suggests that it holds. */
public final class ColumnNames {
  private static final Pattern USUAL_VECTOR =
      Pattern.compile("(?i)vectors?|vec|embeddings?|emb|features");

  private static final String VECTOR_WORD =
      "(?:(?i:(?<![a-z])(?:vectors?|vec|embeddings?|emb))|(?<=[a-z])(?:Vector|Embedding)s?)";

  /** Such as text_embedding, titleVector and embedding_768. */
  private static final Pattern HAS_VECTOR_WORD =
      Pattern.compile(VECTOR_WORD + "(?![a-z])|(?i:(?:^|\\.)features(?:$|\\.))");

  /** Such as text_embedding, but not embedding_model or has_embedding. */
  private static final Pattern NAMES_A_VECTOR =
      Pattern.compile("(?!(?i:has|is|n|num)[_A-Z]).*" + VECTOR_WORD);

  private static final Pattern USUAL_ID = Pattern.compile("(?i)_?id");

  /** Such as doc_id, docId, key and pandas' index, but not valid or grid. */
  private static final Pattern ID_LIKE =
      Pattern.compile(
          "(?i:(.*[_ .-])?(ids?|uuid|guid|key|pk)|(doc|q|p|u)id|id[_ .-].*|__index_level_0__)|.*[a-z]I[dD]");

  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[-+.\\deE]*");

  /** Fewer numbered columns, such as address1 to address3, are ordinary fields. */
  private static final int MIN_DIMENSIONS = 8;

  private ColumnNames() {}

  static boolean isUsualVector(InputColumn column) {
    return USUAL_VECTOR.matcher(column.path().get(0)).matches();
  }

  static boolean suggestsVector(InputColumn list) {
    return HAS_VECTOR_WORD.matcher(list.name()).find();
  }

  /**
   * Whether a column that cannot be read as vectors is more likely, by its name, to be the one
   * meant than the list is.
   */
  static boolean outranks(InputColumn unreadable, InputColumn list) {
    return (isUsualVector(unreadable) && !isUsualVector(list))
        || (!suggestsVector(list)
            && unreadable.path().stream().anyMatch(NAMES_A_VECTOR.asMatchPredicate()));
  }

  public static boolean isUsualId(InputColumn column) {
    return !column.isNested() && isUsualId(column.leaf());
  }

  public static boolean isUsualId(String name) {
    return USUAL_ID.matcher(name).matches();
  }

  static boolean suggestsId(InputColumn column) {
    return column.path().stream().anyMatch(ID_LIKE.asMatchPredicate());
  }

  /**
   * Whether the user's name means this column. Letter case is ignored, and the longer names that
   * BigQuery shows for a list match too.
   */
  public static boolean matchesName(InputColumn column, String name) {
    String path = String.join(".", column.path());
    return name.equalsIgnoreCase(column.name())
        || name.equalsIgnoreCase(path)
        || (column.isNested() && column.isList() && name.equalsIgnoreCase(path + ".element"));
  }

  /** The longest series such as d0, d1, d2, if it is long enough to be a vector's dimensions. */
  static List<InputColumn> dimensions(List<InputColumn> columns) {
    return columns.stream()
        .filter(column -> column.canBeId() && !column.isNested())
        .collect(Collectors.groupingBy(column -> NUMBER.matcher(column.name()).replaceAll("0")))
        .values()
        .stream()
        .filter(series -> series.size() >= MIN_DIMENSIONS)
        .max(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }
}

package io.octex.files.column;

import io.octex.files.column.InputColumn.Kind;
import io.octex.lattice.data.OptionName;
import java.util.List;
import java.util.Optional;

/** Finds the vector column when the user has named none, or refuses if there is any doubt. */
record VectorColumnSearch(ColumnLookup table) {
  /**
   * A top-level column of a list type is preferred, unless a nested list or a list as text is as
   * likely to be the vector. Then all are compared on equal terms.
   */
  InputColumn find() {
    List<InputColumn> lists =
        table.where(column -> column.isList() && !isPartOfSparseVector(column));
    if (lists.isEmpty()) {
      refuseColumnPerDimension();
      throw table.invalid(
          "no column is a list of numbers; the columns are "
              + InputColumn.describe(table.columns()));
    }
    List<InputColumn> others = lists.stream().filter(list -> !list.isPlainList()).toList();
    InputColumn vector =
        clearChoice(table.where(InputColumn::isPlainList))
            .filter(plain -> others.stream().noneMatch(other -> rivals(other, plain)))
            .or(() -> clearChoice(lists))
            .orElseThrow(() -> table.ambiguous("the vectors", lists, OptionName.VECTOR_COLUMN));
    for (InputColumn other : table.columns()) {
      if (!lists.contains(other) && ColumnNames.outranks(other, vector)) {
        throw table.invalid(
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

  /** The string columns that would compete for the choice if they held lists. */
  List<InputColumn> possibleRivals() {
    Optional<InputColumn> plain = clearChoice(table.where(InputColumn::isPlainList));
    return table.where(
        column -> column.text() && plain.filter(list -> !rivals(column, list)).isEmpty());
  }

  /**
   * The only list, or else the only list of floats if its name suggests a vector. Lists of integers
   * beside it are likely to be tokens or labels.
   */
  private static Optional<InputColumn> clearChoice(List<InputColumn> lists) {
    if (lists.size() == 1) {
      return Optional.of(lists.get(0));
    }
    List<InputColumn> floats =
        lists.stream().filter(list -> list.kind() != Kind.INTEGER_LIST).toList();
    if (floats.size() != 1) {
      return Optional.empty();
    }
    InputColumn only = floats.get(0);
    List<InputColumn> named = lists.stream().filter(ColumnNames::suggestsVector).toList();
    return (only.isPlainList() && ColumnNames.isUsualVector(only)) || named.equals(floats)
        ? Optional.of(only)
        : Optional.empty();
  }

  /** Whether a nested or textual list could be the vector as well as the plain one. */
  private static boolean rivals(InputColumn other, InputColumn plain) {
    boolean floats = plain.kind() == Kind.FLOAT_LIST;
    if (floats && ColumnNames.isUsualVector(plain)) {
      return false;
    }
    return ColumnNames.suggestsVector(other)
        || !(ColumnNames.suggestsVector(plain) || (floats && other.kind() == Kind.INTEGER_LIST));
  }

  /**
   * A list beside a field called indices holds a sparse vector's values, and is no vector by
   * itself.
   */
  private boolean isPartOfSparseVector(InputColumn list) {
    List<String> struct = list.path().subList(0, list.path().size() - 1);
    return list.isNested()
        && table.columns().stream()
            .anyMatch(
                column ->
                    column.leaf().equals("indices")
                        && column.path().subList(0, column.path().size() - 1).equals(struct));
  }

  private void refuseColumnPerDimension() {
    List<InputColumn> series = ColumnNames.dimensions(table.columns());
    if (!series.isEmpty()) {
      throw table.invalid(
          "the table has a column for each dimension, from "
              + series.get(0)
              + " to "
              + series.get(series.size() - 1)
              + "; join them into one column of lists, or save the matrix as .npy");
    }
  }
}

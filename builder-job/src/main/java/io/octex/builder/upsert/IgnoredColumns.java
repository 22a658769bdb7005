package io.octex.builder.upsert;

import io.octex.files.column.Columns;
import io.octex.lattice.column.Column;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the columns of an upsert that the index does not store. */
public final class IgnoredColumns {
  private IgnoredColumns() {}

  /**
   * Those of the names that are not read.
   *
   * @param names the upsert's columns
   * @param chosen those of its ids and vectors
   * @param stored the index's columns
   */
  public static List<String> among(List<String> names, Columns chosen, List<Column> stored) {
    List<String> used =
        Stream.concat(Stream.of(chosen.id(), chosen.vector()), stored.stream().map(Column::name))
            .filter(Objects::nonNull)
            .toList();
    return names.stream()
        .filter(name -> !name.startsWith("__index_level_")) // pandas adds these to a user's own.
        .filter(name -> used.stream().noneMatch(each -> holds(name, each) || holds(each, name)))
        .toList();
  }

  /** Whether a column is another one, or a struct around it. */
  private static boolean holds(String outer, String inner) {
    return (inner + ".").toLowerCase(Locale.ROOT).startsWith(outer.toLowerCase(Locale.ROOT) + ".");
  }
}

package io.octex.builder.upsert;

import io.octex.files.column.Columns;
import io.octex.format.upsert.UpsertChecks;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.IdType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Gathers blocks of rows into one upsert, and refuses it as soon as it is too large. */
public final class GatheredRows {
  private final String source;
  private final int dimension;
  private final List<Rows> blocks = new ArrayList<>();
  private long ids;
  private long columnBytes;

  public GatheredRows(String source, IdType idType, int dimension, List<Column> columns) {
    this.source = source;
    this.dimension = dimension;
    blocks.add(Rows.none(idType, columns));
  }

  public void add(Rows rows) {
    ids += rows.size();
    columnBytes += rows.columns().bytes();
    UpsertChecks.checkSize(source, dimension, ids, columnBytes);
    blocks.add(rows);
  }

  public Rows rows() {
    return Rows.concat(blocks);
  }

  /**
   * Those of an upsert's columns that the index does not store.
   *
   * @param names the upsert's columns
   * @param chosen those of its ids and vectors
   * @param stored the index's columns
   */
  public static List<String> ignoredColumns(
      List<String> names, Columns chosen, List<Column> stored) {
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

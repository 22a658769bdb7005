package io.octex.files.hits;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.IdType;
import java.io.Serializable;
import java.util.List;

/**
 * The columns and rows of a table of hits.
 *
 * @param columns the selected columns of the index
 * @param pairs whether a row is a query and one hit; otherwise it is a query with lists of its hits
 * @param flagsMore whether a column says which queries had more than k hits within the distance
 * @param decimalIds whether unsigned ids are decimals, as in Spark, which has no unsigned integers
 */
public record HitsLayout(
    IdType queryIds,
    IdType hitIds,
    List<Column> columns,
    boolean pairs,
    boolean flagsMore,
    boolean decimalIds)
    implements Serializable {
  /** The type that holds every unsigned 64-bit integer. */
  public static final ColumnType UINT64_AS_DECIMAL = ColumnType.decimal(20, 0);

  /** A row for each query, with its hits and their columns. */
  public HitsLayout(IdType queryIds, IdType hitIds, List<Column> columns) {
    this(queryIds, hitIds, columns, false, false, false);
  }

  /** The type in which the table holds such ids. */
  public ColumnType typeOf(IdType ids) {
    return switch (ids) {
      case INT64 -> ColumnType.INT64;
      case UINT64 -> decimalIds ? UINT64_AS_DECIMAL : ColumnType.UINT64;
      case STRING -> ColumnType.STRING;
    };
  }
}

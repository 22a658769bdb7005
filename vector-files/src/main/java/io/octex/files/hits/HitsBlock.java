package io.octex.files.hits;

import io.octex.lattice.column.Column;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Ids;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;

/**
 * The hits of consecutive queries.
 *
 * @param columns for each selected column, a value for each hit, one query's after another's
 * @param more the queries that had more hits within the distance than they got
 */
public record HitsBlock(Ids queries, Hits hits, Map<String, Values> columns, BitSet more) {
  public HitsBlock {
    if (queries.size() != hits.queries()) {
      throw new IllegalArgumentException(
          queries.size() + " ids for " + hits.queries() + " queries");
    }
  }

  public HitsBlock(Ids queries, Hits hits, Map<String, Values> columns) {
    this(queries, hits, columns, new BitSet());
  }

  /** The values of one selected column. */
  public Values values(Column column) {
    return Objects.requireNonNull(columns.get(column.name()), column.name());
  }
}

package io.octex.lattice.filter;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one shard that each query of a batch may return: those with a position that is
 * allowed and passes the query's condition.
 *
 * @param allowed the same for all queries; null allows every position
 * @param conditions one for each query
 */
public record ShardFilter(
    RowPositions rows, @Nullable PositionSet allowed, List<Condition> conditions) {
  public Source source(int query) {
    return Source.of(conditions.get(query), allowed, rows.positions());
  }

  /** About the share of the positions that pass for a query. */
  public double share(int query) {
    return conditions.get(query).share()
        * (allowed == null ? 1 : (double) allowed.count() / rows.positions());
  }

  /** The same, with one more query that has this condition. */
  public ShardFilter andOneFor(Condition condition) {
    return new ShardFilter(
        rows, allowed, Stream.concat(conditions.stream(), Stream.of(condition)).toList());
  }

  /** Whether all queries have one condition. */
  public boolean isUniform() {
    return conditions.stream().allMatch(condition -> condition.equals(conditions.get(0)));
  }

  /** The rows that pass for a query, each once, in no certain order. */
  public int[] passingRows(int query) {
    Condition condition = conditions.get(query);
    return source(query)
        .positions()
        .filter(position -> passes(condition, position))
        .map(position -> rowIfFirst(condition, position))
        .filter(row -> row >= 0)
        .toArray();
  }

  private boolean passes(Condition condition, int position) {
    return (allowed == null || allowed.contains(position)) && condition.passes(position);
  }

  /** A row counts for its first position that passes, and is -1 for the later ones. */
  private int rowIfFirst(Condition condition, int position) {
    int row = rows.rowAt(position);
    for (int twin = position - 1; twin >= rows.start(row); twin--) {
      if (passes(condition, twin)) {
        return -1;
      }
    }
    return row;
  }
}

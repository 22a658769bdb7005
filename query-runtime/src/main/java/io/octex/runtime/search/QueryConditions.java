package io.octex.runtime.search;

import io.octex.lattice.filter.Condition;
import java.util.function.IntFunction;

/** What the queries of one call ask of the columns. Several threads use it at once. */
public interface QueryConditions {
  QueryConditions NONE = same(segment -> Condition.ALWAYS);

  /** A query's condition in each segment, by its place among the {@link SearchedShards}. */
  IntFunction<Condition> of(int query);

  /** Whether every query has the first one's conditions. */
  default boolean isUniform() {
    return false;
  }

  /** One condition for each segment, whatever the query. */
  static QueryConditions same(IntFunction<Condition> bySegment) {
    return new QueryConditions() {
      @Override
      public IntFunction<Condition> of(int query) {
        return bySegment;
      }

      @Override
      public boolean isUniform() {
        return true;
      }
    };
  }
}

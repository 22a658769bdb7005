package io.octex.runtime.search;

import io.octex.lattice.filter.Condition;
import java.util.function.IntFunction;

/** What the queries of one call ask of the columns. Several threads use it at once. */
public interface QueryConditions {
  QueryConditions NONE = same(segment -> Condition.ALWAYS);

  /** A query's condition in the segment at a place among the {@link SearchedShards}. */
  Condition of(int query, int segment);

  /** Whether every query has the first one's conditions. */
  default boolean isUniform() {
    return false;
  }

  /** One condition for each segment, whatever the query. */
  static QueryConditions same(IntFunction<Condition> bySegment) {
    return new QueryConditions() {
      @Override
      public Condition of(int query, int segment) {
        return bySegment.apply(segment);
      }

      @Override
      public boolean isUniform() {
        return true;
      }
    };
  }
}

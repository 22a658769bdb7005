package io.octex.runtime.column;

import io.octex.lattice.filter.RankedColumn;

/**
 * A column as predicates see it. The ranks of its values are followed by one for null, and then by
 * one that stands as the only element of a list that is null itself.
 */
public record Ranking(Dictionary values, RankedColumn ranks) {
  public int nullRank() {
    return values.size();
  }

  public int nullListRank() {
    return values.size() + 1;
  }
}

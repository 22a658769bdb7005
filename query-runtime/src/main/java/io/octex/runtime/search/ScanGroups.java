package io.octex.runtime.search;

import io.octex.lattice.filter.Condition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Sorts the queries of a scan into groups. Those that test the same ids, such as one large
 * tenant's, get a search of their own, in which a GPU reads each of those rows only once.
 */
final class ScanGroups {
  /** A group pays for its own search if its queries would read so many bytes one by one. */
  private static final double LEAST_BYTES = 3e8;

  /** A query for which a smaller share of the tested ids passes reads little anyway. */
  private static final double LEAST_PASSING = 0.25;

  private ScanGroups() {}

  static List<QueryList> of(QueryList queries, int vectorBytes) {
    if (queries.count() == 0 || queries.sharesFilter(0, queries.count() - 1)) {
      return List.of(queries);
    }
    Condition[] keys = new Condition[queries.count()];
    Map<Condition, Double> bytes = new HashMap<>();
    for (int query = 0; query < keys.length; query++) {
      QueryFilter filter = queries.filter(query);
      keys[query] = key(filter);
      bytes.merge(keys[query], filter.passing() * vectorBytes, Double::sum);
    }
    bytes.values().removeIf(sum -> sum < LEAST_BYTES);
    Map<Condition, QueryList> groups = new LinkedHashMap<>();
    for (int query = 0; query < keys.length; query++) {
      groups
          .computeIfAbsent(
              bytes.containsKey(keys[query]) ? keys[query] : Condition.NEVER,
              key -> new QueryList(keys.length))
          .addRange(queries, query, query + 1);
    }
    return List.copyOf(groups.values());
  }

  /** The test whose ids a query scans in the first segment, or NEVER if it belongs in no group. */
  private static Condition key(QueryFilter filter) {
    return filter.passing() < LEAST_PASSING * filter.tested()
        ? Condition.NEVER
        : Objects.requireNonNullElse(filter.conditions().get(0).narrowest(), Condition.ALWAYS);
  }
}

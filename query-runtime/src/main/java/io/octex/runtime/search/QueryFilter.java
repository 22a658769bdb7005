package io.octex.runtime.search;

import io.octex.lattice.filter.Condition;
import io.octex.lattice.filter.PositionSet;
import io.octex.lattice.filter.Source;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.ids.ShardIds;
import io.octex.runtime.predicate.Term;
import java.util.Arrays;
import java.util.List;

/**
 * One query's conditions, with what they and the mask are expected to leave of the loaded ids.
 *
 * @param conditions one for each segment
 * @param filters whether any id can fail
 * @param share about the share of the ids that pass
 * @param tested the ids that a scan would have to test
 * @param passing about how many of those pass
 */
record QueryFilter(
    List<Condition> conditions, boolean filters, double share, long tested, double passing) {
  static QueryFilter of(Term all, int query, List<ShardIds> segments, IdMask mask) {
    List<Condition> conditions = Arrays.asList(all.forQuery(query));
    boolean filters = mask.excluded() > 0;
    long ids = 0;
    long tested = 0;
    double passing = 0;
    for (int segment = 0; segment < segments.size(); segment++) {
      Condition condition = conditions.get(segment);
      PositionSet allowed = mask.allowed(segment);
      int positions = segments.get(segment).ids().size();
      filters |= !condition.equals(Condition.ALWAYS);
      ids += positions;
      tested += Source.of(condition, allowed, positions).count();
      passing += condition.share() * (allowed == null ? positions : allowed.count());
    }
    return new QueryFilter(conditions, filters, passing / ids, tested, passing);
  }
}

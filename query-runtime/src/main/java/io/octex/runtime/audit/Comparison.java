package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.QueryConditions;
import io.octex.runtime.segment.LoadedVersion;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Some queries and their exact hits, against which the recall of any raise can be measured. */
final class Comparison {
  /** Queries that have one mask, and so can share a call. */
  private final class Call {
    final QueryVectors vectors;
    final QueryConditions conditions;
    final Goal goal;
    final HitBuffer exact;

    Call(List<AuditedQuery> queries, Goal goal) {
      this.goal = goal;
      vectors = QueryVectors.of(queries.stream().map(AuditedQuery::vector).toList());
      conditions = query -> queries.get(query).conditions()::get;
      exact = search(goal.exact());
    }

    HitBuffer search(Goal wanted) {
      return index.dispatcher().searchForAudit(vectors, conditions, wanted);
    }
  }

  private final LoadedVersion index;
  private final List<Call> calls = new ArrayList<>();

  Comparison(
      LoadedVersion index,
      List<AuditedQuery> queries,
      int k,
      double recall,
      Calibration calibration) {
    this.index = index;
    queries.stream()
        .collect(Collectors.groupingBy(AuditedQuery::mask, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (mask, some) -> calls.add(new Call(some, new Goal(k, recall, mask, calibration, 0))));
  }

  RecallEstimate at(int raise) {
    RecallEstimate estimate = RecallEstimate.EMPTY;
    for (Call call : calls) {
      HitBuffer hits = call.search(call.goal.raisedTo(raise));
      // A group of the shards is judged by the share of the hits that it is expected to give.
      int judged = (int) Math.ceil(call.goal.k() * index.shards().shareOfBuild());
      for (int query = 0; query < call.vectors.count(); query++) {
        int wanted = Math.min(call.exact.count(query), judged);
        estimate = estimate.plus(RecallEstimate.of(missed(hits, call.exact, query, wanted)));
      }
    }
    return estimate;
  }

  /** The share of its first true hits that a query missed. A hit that ties with the last counts. */
  private double missed(HitBuffer hits, HitBuffer exact, int query, int wanted) {
    Metric metric = index.manifest().metric();
    int missed = 0;
    for (int rank = 0; rank < wanted; rank++) {
      missed +=
          metric.isWithin(hits.distance(query, rank), exact.distance(query, wanted - 1)) ? 0 : 1;
    }
    return missed == 0 ? 0 : (double) missed / wanted;
  }
}

package io.octex.runtime.audit;

import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.data.Hits;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.search.Goal;
import io.octex.runtime.segment.LoadedVersion;
import java.util.List;

/** Some queries and their exact hits, against which the recall of any raise can be measured. */
final class Comparison {
  private final LoadedVersion index;
  private final QueryVectors queries;
  private final Goal goal;
  private final Hits exact;

  Comparison(LoadedVersion index, List<float[]> queries, Goal goal) {
    this.index = index;
    this.queries = QueryVectors.of(queries);
    this.goal = goal;
    exact = index.dispatcher().searchForAudit(this.queries, goal.exact()).hits();
  }

  /**
   * A hit that ties with the last true one counts. A group of the shards is judged by the share of
   * the hits that it is expected to give.
   */
  RecallEstimate at(int raise) {
    Hits hits = index.dispatcher().searchForAudit(queries, goal.raisedTo(raise)).hits();
    double share = (double) index.shards().ids().size() / index.manifest().shards().size();
    RecallEstimate estimate = RecallEstimate.EMPTY;
    for (int query = 0; query < queries.count(); query++) {
      int wanted = Math.min(exact.count(query), (int) Math.ceil(goal.k() * share));
      int missed = 0;
      for (int rank = 0; rank < wanted; rank++) {
        missed +=
            index
                    .manifest()
                    .metric()
                    .isWithin(hits.distance(query, rank), exact.distance(query, wanted - 1))
                ? 0
                : 1;
      }
      estimate = estimate.plus(RecallEstimate.of(missed == 0 ? 0 : (double) missed / wanted));
    }
    return estimate;
  }
}

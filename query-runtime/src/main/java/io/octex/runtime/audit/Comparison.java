package io.octex.runtime.audit;

import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.data.Hits;
import io.octex.runtime.internal.Goal;
import io.octex.runtime.internal.LoadedIndex;
import java.util.List;

/** Some queries with their exact hits, to measure the recall of any raise by. */
public final class Comparison {
  private final LoadedIndex index;
  private final List<float[]> queries;
  private final Goal goal;
  private final Hits exact;

  public Comparison(LoadedIndex index, List<float[]> queries, Goal goal) {
    this.index = index;
    this.queries = queries;
    this.goal = goal;
    exact = index.searchAside(queries, goal.exact()).hits();
  }

  /**
   * A hit that ties with the last true one counts. A group of the shards is judged by the share of
   * the hits that it is expected to give.
   */
  public RecallEstimate at(int raise) {
    Hits hits = index.searchAside(queries, goal.raisedTo(raise)).hits();
    double share = (double) index.ids().size() / index.manifest().shards().size();
    RecallEstimate tally = RecallEstimate.EMPTY;
    for (int query = 0; query < queries.size(); query++) {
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
      tally = tally.plus(RecallEstimate.of(missed == 0 ? 0 : (double) missed / wanted));
    }
    return tally;
  }
}

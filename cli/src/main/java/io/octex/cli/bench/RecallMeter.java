package io.octex.cli.bench;

import io.octex.files.GroundTruth;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Measures recall@k. A hit that ties with the k-th true distance counts. */
final class RecallMeter {
  /**
   * The least recall that exact search must have by a ground truth file. Rounding and ties lose a
   * few hits, but the file of another data set loses nearly all.
   */
  private static final double LEAST_AGREEMENT = 0.9;

  private final Metric metric;
  private final Hits exact;
  private final int k;
  private final @Nullable GroundTruth truth;

  /**
   * Measures against a ground truth file if there is one, and else against exact search.
   *
   * @param exact somewhat more than k hits, which show the distance of a file's k-th row
   */
  RecallMeter(Metric metric, Hits exact, int k, @Nullable GroundTruth truth) {
    this.metric = metric;
    this.exact = exact;
    this.k = truth == null ? k : Math.min(k, exact.count(0));
    this.truth = truth;
    if (truth != null) {
      InvalidInputException.check(
          exact.idType() != IdType.STRING, "a ground truth file needs an index with integer ids");
      InvalidInputException.check(
          truth.queries() == exact.queries() && truth.k() >= this.k,
          "the ground truth has "
              + truth.k()
              + " neighbors for "
              + truth.queries()
              + " queries, but "
              + this.k
              + " for "
              + exact.queries()
              + " are needed");
      double agreement = recall(exact);
      InvalidInputException.check(
          agreement >= LEAST_AGREEMENT,
          String.format(
              Locale.ROOT,
              "the ground truth is of other rows, queries, ids or another metric: exact search finds only %.0f%% of its neighbors",
              Math.floor(100 * agreement)));
    }
  }

  double recall(Hits hits) {
    long found = 0;
    long wanted = 0;
    for (int query = 0; query < exact.queries(); query++) {
      wanted += wanted(query);
      for (int rank = 0; rank < Math.min(wanted(query), hits.count(query)); rank++) {
        boolean right =
            truth == null ? isNearEnough(hits, query, rank) : isListed(truth, hits, query, rank);
        found += right ? 1 : 0;
      }
    }
    return wanted == 0 ? 1 : (double) found / wanted;
  }

  /** Fewer than k rows may pass a query's filter. */
  private int wanted(int query) {
    return Math.min(k, exact.count(query));
  }

  private boolean isNearEnough(Hits hits, int query, int rank) {
    return metric.isWithin(hits.distance(query, rank), exact.distance(query, wanted(query) - 1));
  }

  private boolean isListed(GroundTruth truth, Hits hits, int query, int rank) {
    for (int i = 0; i < k; i++) {
      if (truth.id(query, i) == hits.id(query, rank)) {
        return true;
      }
    }
    for (int i = 0; i < exact.count(query); i++) {
      if (exact.id(query, i) == truth.id(query, k - 1)) {
        return exact.distance(query, i) == hits.distance(query, rank);
      }
    }
    return false;
  }
}

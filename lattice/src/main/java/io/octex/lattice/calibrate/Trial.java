package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * Some queries and their exact hits, against which any effort can be measured. For one thread.
 *
 * <p>Rows fall into shards by hash, so some of the shards hold a binomial number of a query's k
 * nearest. Their own nearest rows count by the chance that they are among those.
 */
public final class Trial {
  /** Searches for the first {@code count} of the queries. */
  public interface Searches {
    Found search(Effort effort, int count);
  }

  /** For each query the rising distances of its hits, and what the walks did. */
  public record Found(double[][] distances, Batch.Work work) {}

  /**
   * What is searched.
   *
   * @param shards how many have a graph
   * @param share of the index's rows that they hold
   * @param ceiling the bytes of a walk that costs as much as exact search
   */
  public record Subject(Costs costs, int shards, double share, double ceiling) {
    public Ladder ladder(int k) {
      return new Ladder(costs, k, share / shards);
    }
  }

  /** A search from the lowest rung first goes by so few queries that they miss about this much. */
  private static final double PILOT_MISSED = 1.28;

  /** With fewer queries, what a trade between two ways gains is mostly chance. */
  private static final int BALANCE_QUERIES = 2048;

  /** A pool of so many candidates halves the speed at which a GPU reads. */
  private static final double HALVING_POOL = 1000;

  private final Subject subject;
  private final Ladder ladder;
  private final Searches searches;
  private final double[] weights;
  private final double[][] truth;
  private final EffortSearch whole;

  public Trial(Subject subject, int k, int queries, Searches searches) {
    this.subject = subject;
    this.searches = searches;
    ladder = subject.ladder(k);
    weights = chancesOfAtLeast(k, subject.share());
    truth = searches.search(Effort.EXACT, queries).distances();
    whole = searchBy(queries, RecallEstimate::trusted);
  }

  /** Goes by all the queries, and allows for chance. */
  public EffortSearch efforts() {
    return whole;
  }

  /** The cheapest rung that other queries like these can trust for a target, or the nearest. */
  public Rung fit(Rung start, double target) {
    int pilot = (int) Math.max(64, PILOT_MISSED / (1 - target));
    boolean piloted = start.equals(Rung.LOWEST) && 2 * pilot <= truth.length;
    Rung near = piloted ? searchBy(pilot, RecallEstimate::recall).find(start, target) : start;
    Rung found = whole.find(near, target);
    return truth.length < BALANCE_QUERIES ? found : whole.balance(found, target);
  }

  /** Goes by the first {@code count} queries, and by this view of their recall. */
  public EffortSearch searchBy(int count, ToDoubleFunction<RecallEstimate> trusted) {
    return new EffortSearch(ladder, effort -> measure(effort, count, trusted), subject.ceiling());
  }

  /** For each query that was searched for, the share of its true hits that it missed. */
  public double[] missed(Found found) {
    double[] missed = new double[found.distances().length];
    Arrays.setAll(missed, query -> missed(truth[query], found.distances()[query]));
    return missed;
  }

  private Outcome measure(Effort effort, int count, ToDoubleFunction<RecallEstimate> trusted) {
    Found found = searches.search(effort, count);
    RecallEstimate estimate = RecallEstimate.of(missed(found));
    double bytes =
        subject
            .costs()
            .walk(
                effort,
                subject.shards(),
                (double) found.work().expansions() / count,
                (double) found.work().reranked() / count);
    double price = bytes * (1 + effort.pool() / HALVING_POOL);
    return new Outcome(effort, estimate.recall(), trusted.applyAsDouble(estimate), bytes, price);
  }

  /** Every search gives a row the same distance, so one that ties with a true hit stands for it. */
  private double missed(double[] wanted, double[] hits) {
    double all = 0;
    double missed = 0;
    for (int rank = 0, next = 0; rank < wanted.length; rank++) {
      all += weights[rank];
      if (next < hits.length && hits[next] <= wanted[rank]) {
        next++;
      } else {
        missed += weights[rank];
      }
    }
    return missed == 0 ? 0 : missed / all;
  }

  /** For each n from 1 to k, the chance of at least n successes in k tries. */
  private static double[] chancesOfAtLeast(int k, double chance) {
    double[] atLeast = new double[k];
    for (int tries = 0; tries < k; tries++) {
      for (int n = tries; n >= 0; n--) {
        atLeast[n] += chance * ((n == 0 ? 1 : atLeast[n - 1]) - atLeast[n]);
      }
    }
    return atLeast;
  }
}

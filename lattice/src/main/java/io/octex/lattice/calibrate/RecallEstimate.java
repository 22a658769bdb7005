package io.octex.lattice.calibrate;

import java.io.Serializable;

/**
 * The recall of some queries, and how well it is known.
 *
 * @param missed the sum of the shares of their true neighbors that the queries missed
 * @param squares the sum of the squares of those shares
 */
public record RecallEstimate(double queries, double missed, double squares)
    implements Serializable {
  public static final RecallEstimate EMPTY = new RecallEstimate(0, 0, 0);

  /** One query that missed this share of its true neighbors. */
  public static RecallEstimate of(double missed) {
    return new RecallEstimate(1, missed, missed * missed);
  }

  /**
   * A recall to four places, rounded down so that one just short of its target is not shown as
   * reaching it.
   */
  public static double shown(double recall) {
    return Math.floor(recall * 1e4 + 1e-6) / 1e4;
  }

  public RecallEstimate plus(RecallEstimate other) {
    return new RecallEstimate(
        queries + other.queries, missed + other.missed, squares + other.squares);
  }

  /** The same recall with the weight of at most so many queries, so that later ones count more. */
  public RecallEstimate fadedTo(double limit) {
    double share = limit / queries;
    return share >= 1 ? this : new RecallEstimate(limit, share * missed, share * squares);
  }

  public double recall() {
    return 1 - missed / queries;
  }

  /**
   * The standard error of the recall, had one more query missed the share {@code unseen}. That
   * gives a clean run an error too.
   */
  public double error(double unseen) {
    return Math.sqrt(Math.max(0, squares - missed * missed / queries) + unseen * unseen) / queries;
  }
}

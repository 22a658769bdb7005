package io.octex.lattice.calibrate;

import java.util.Arrays;

/**
 * The recall of some queries, and how well it is known.
 *
 * @param missed the sum of the shares of their true neighbors that the queries missed
 * @param squares the sum of the squares of those shares
 */
public record RecallEstimate(double queries, double missed, double squares) {
  public static final RecallEstimate EMPTY = new RecallEstimate(0, 0, 0);

  /** Standard errors by which a recall must clear a target, or fall below one. */
  private static final double ERRORS = 2.5;

  /**
   * As if one more query had missed this share of its hits. That gives a clean run an error too.
   */
  private static final double UNSEEN = 0.5;

  /** A sample must be allowed to miss so many whole queries, or not even a clean one would do. */
  private static final double ENOUGH = 3.84;

  private static final int LEAST_QUERIES = 128;

  /** Queries that missed these shares of their true neighbors. */
  public static RecallEstimate of(double... missed) {
    return new RecallEstimate(
        missed.length,
        Arrays.stream(missed).sum(),
        Arrays.stream(missed).map(share -> share * share).sum());
  }

  /** How many queries it takes to show that an effort reaches a target. */
  public static int queriesFor(double target) {
    return (int) Math.max(LEAST_QUERIES, Math.rint(ENOUGH / (1 - target)));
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

  public double recall() {
    return 1 - missed / queries;
  }

  /** The least recall that more queries of the same kind are likely to get. */
  public double trusted() {
    return 1 - missedWithin(ERRORS) / queries;
  }

  /** The most that they are likely to get. */
  public double hoped() {
    return 1 - missedWithin(-ERRORS) / queries;
  }

  /**
   * The expected misses that lie so many of their own standard errors from those found. Unlike the
   * sample's error, that allows for rare queries that lose all their hits.
   */
  private double missedWithin(double errors) {
    double usualLoss = (squares + UNSEEN * UNSEEN) / (missed + UNSEEN);
    double shift = errors * errors * usualLoss / 2;
    return missed + shift + errors * Math.sqrt(usualLoss * (missed + shift / 2));
  }
}

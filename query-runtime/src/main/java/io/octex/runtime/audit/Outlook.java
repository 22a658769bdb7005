package io.octex.runtime.audit;

import io.octex.lattice.data.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/**
 * What an effort is expected to miss of a query, by how remote it is from its first hit and from a
 * later one. That shows in its own answer, so queries that are unlike the audited ones are noticed
 * at once, and not by a later audit. There are three signs:
 *
 * <ul>
 *   <li>The first hit shows whether a row is close by, from which a walk finds the others with
 *       ease.
 *   <li>That may be the query's own row or a near copy, so the later hit shows how far they are.
 *   <li>If both are about equally far, so are many more rows, as for a mean of several vectors.
 *       Such queries miss more than the few audited ones that look like them, so this sign counts
 *       how unusual they are.
 * </ul>
 */
final class Outlook {
  /**
   * How remote a query is from its first hit, and from that of a later rank.
   *
   * @param firstId a hash, which tells queries apart where distances take few values
   */
  record Reach(double first, double later, int rank, int firstId) {}

  /** Every kind of search is fitted to at least so many hits. */
  static final int RANKS = 10;

  static final int SIGNS = 3;

  /** The remoteness of a hit that a query lacks. It then has every row that passes. */
  static final double NO_HIT = Double.NEGATIVE_INFINITY;

  /**
   * Hits that lie so many times closer together than those of any audited query are near copies,
   * which may need a far deeper rerank.
   */
  private static final double CROWDING = 4;

  /** So many queries of a call, and this share, must be nearer than all audited ones to count. */
  private static final int LEAST_NEARER = 16;

  private static final double NEARER_SHARE = 0.125;

  /** What the audited queries show by their hits of one rank. */
  private record Rank(Bands remoteness, Bands flatness, double leastSpan) {}

  private final List<Rank> ranks;

  /**
   * From the audited queries' remoteness at each rank, and the share of its hits that each missed.
   */
  Outlook(List<double[]> remoteness, double[] missed, double target) {
    ranks =
        remoteness.stream().map(later -> rank(remoteness.get(0), later, missed, target)).toList();
  }

  /**
   * What turns a query's distances into remoteness. A product grows with the query's length, which
   * does not make a search harder, so that is taken out.
   */
  static double scale(Metric metric, DoubleSupplier queryLength) {
    double length = metric == Metric.IP ? queryLength.getAsDouble() : 1;
    return length == 0 ? 1 : 1 / length;
  }

  /** The sum over some queries of each sign, which is about 1 for one that gets its target. */
  double[] misses(List<Reach> queries) {
    double[] sums = new double[SIGNS];
    for (Reach query : queries) {
      Rank rank = ranks.get(query.rank());
      double span = query.later() - query.first();
      boolean crowded = span > 0 && CROWDING * span < rank.leastSpan();
      sums[0] += ranks.get(0).remoteness().misses(query.first());
      sums[1] += rank.remoteness().misses(crowded ? Double.POSITIVE_INFINITY : query.later());
      sums[2] += rank.flatness().band(flatness(query.first(), query.later()));
    }
    return sums;
  }

  /**
   * Whether a call's queries lie among denser rows than the audited ones. That is mostly easier,
   * but not if those lay outside the rows.
   */
  boolean isNearer(List<Reach> queries) {
    long nearer =
        queries.stream()
            .filter(query -> query.later() > query.first())
            .filter(query -> query.later() < ranks.get(query.rank()).remoteness().least())
            .count();
    return nearer >= Math.max(LEAST_NEARER, NEARER_SHARE * queries.size());
  }

  /** Whether such a query is nearer than any audited one, and so would water the evidence down. */
  boolean isEasier(double first) {
    return first < ranks.get(0).remoteness().least();
  }

  private static Rank rank(double[] first, double[] later, double[] missed, double target) {
    double[] flatness = new double[first.length];
    Arrays.setAll(flatness, query -> flatness(first[query], later[query]));
    return new Rank(
        new Bands(later, missed, target),
        new Bands(flatness, missed, target),
        IntStream.range(0, first.length)
            .mapToDouble(query -> later[query] - first[query])
            .filter(span -> span > 0)
            .min()
            .orElse(0));
  }

  /** Hits without any span are one vector's ids, which show nothing. */
  private static double flatness(double first, double later) {
    return later > first ? (first - later) / Math.abs(later) : NO_HIT;
  }
}

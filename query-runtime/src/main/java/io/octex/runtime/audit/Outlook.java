package io.octex.runtime.audit;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Lengths;
import java.util.List;
import java.util.function.Supplier;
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
  /** How remote a query is from its first hit, and from the later one. */
  record Reach(double first, double later) {}

  static final int SIGNS = 3;

  /** The remoteness of a hit that a query lacks. It then has every row that passes. */
  static final double NO_HIT = Double.NEGATIVE_INFINITY;

  /**
   * Hits that lie so many times closer together than those of any audited query are near copies,
   * which may need a far deeper rerank.
   */
  private static final double CROWDING = 4;

  private final Bands byFirst;
  private final Bands byLater;
  private final Bands byFlatness;
  private final double leastSpan;

  /** From each audited query's two remotenesses, and the share of its hits that it missed. */
  Outlook(double[] first, double[] later, double[] missed, double target) {
    byFirst = new Bands(first, missed, target);
    byLater = new Bands(later, missed, target);
    byFlatness =
        new Bands(
            IntStream.range(0, first.length)
                .mapToDouble(query -> flatness(first[query], later[query]))
                .toArray(),
            missed,
            target);
    leastSpan =
        IntStream.range(0, first.length)
            .mapToDouble(query -> later[query] - first[query])
            .filter(span -> span > 0)
            .min()
            .orElse(0);
  }

  /**
   * What turns a query's distances into remoteness. A product grows with the query's length, which
   * does not make a search harder, so that is taken out.
   */
  static double scale(Metric metric, Supplier<float[]> query) {
    if (metric != Metric.IP) {
      return 1;
    }
    float[] vector = query.get();
    double length = Lengths.of(vector, 0, vector.length);
    return length == 0 ? 1 : 1 / length;
  }

  /** What some queries are expected to miss by each sign, in what the target allows one. */
  double[] misses(List<Reach> queries) {
    double[] sums = new double[SIGNS];
    for (Reach query : queries) {
      double first = query.first();
      double later = query.later();
      boolean crowded = later > first && CROWDING * (later - first) < leastSpan;
      sums[0] += byFirst.misses(first);
      sums[1] += byLater.misses(crowded ? Double.POSITIVE_INFINITY : later);
      sums[2] += byFlatness.band(flatness(first, later));
    }
    return sums;
  }

  /** Whether such a query is nearer than any audited one, and so would water the evidence down. */
  boolean isEasier(double first) {
    return first < byFirst.least();
  }

  /** Hits without any span are one vector's ids, which show nothing. */
  private static double flatness(double first, double later) {
    return later > first ? (first - later) / Math.abs(later) : NO_HIT;
  }
}

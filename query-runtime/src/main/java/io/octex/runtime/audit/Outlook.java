package io.octex.runtime.audit;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Lengths;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What an effort is expected to miss of a query, by how remote the query is from its hit of one
 * rank. That shows in its own answer, so queries that are unlike the audited ones are noticed at
 * once, and not by a later audit.
 */
final class Outlook {
  /** The remoteness of a hit that a query lacks. It then has every row that passes. */
  static final double NO_HIT = Double.NEGATIVE_INFINITY;

  /** A query beyond all audited ones is taken to miss so many times what the target allows. */
  private static final double STRANGER = 50;

  /** The audited queries are cut into bands, each half as large as the one before it. */
  private static final int LEAST_BAND = 16;

  /**
   * Hits that lie so many times closer together than those of any audited query are near copies,
   * which may need a far deeper rerank.
   */
  private static final double CROWDING = 4;

  private final double stranger;
  private final double leastSpan;
  private final double nearest;
  private final double[] edges;
  private final double[] misses;

  /**
   * From each audited query's remoteness at the first rank and at this one, and the share of its
   * hits that it missed.
   */
  Outlook(double[] first, double[] remoteness, double[] missed, double target) {
    leastSpan =
        IntStream.range(0, first.length)
            .mapToDouble(query -> remoteness[query] - first[query])
            .filter(span -> span > 0)
            .min()
            .orElse(0);
    double allowed = Math.max(1 - target, Arrays.stream(missed).average().orElseThrow());
    // One query in so many is beyond them all by chance, and that must not count for much.
    stranger = Math.min(STRANGER, missed.length / 5.0);
    int[] order =
        IntStream.range(0, missed.length)
            .boxed()
            .sorted(Comparator.comparingDouble(query -> remoteness[query]))
            .mapToInt(query -> query)
            .toArray();
    nearest = remoteness[order[0]];
    DoubleStream.Builder upperEdges = DoubleStream.builder();
    DoubleStream.Builder means = DoubleStream.builder();
    for (int start = 0, end; start < order.length; start = end) {
      int left = order.length - start;
      end = start + (left < 2 * LEAST_BAND ? left : left / 2);
      // Queries that tie cannot be told apart, so they share a band.
      while (end < order.length && remoteness[order[end]] == remoteness[order[end - 1]]) {
        end++;
      }
      upperEdges.add(remoteness[order[end - 1]]);
      double sum = Arrays.stream(order, start, end).mapToDouble(query -> missed[query]).sum();
      means.add(Math.min(stranger, sum / (end - start) / allowed));
    }
    edges = upperEdges.build().toArray();
    misses = means.build().toArray();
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

  /** What such a query is expected to miss, as a multiple of what the target allows. */
  double misses(double first, double remoteness) {
    // Hits without any span are one vector's ids.
    if (remoteness > first && CROWDING * (remoteness - first) < leastSpan) {
      return stranger;
    }
    for (int band = 0; band < edges.length; band++) {
      if (remoteness <= edges[band]) {
        return misses[band];
      }
    }
    return stranger;
  }

  /** Whether such a query is nearer than any audited one, and so would water the evidence down. */
  boolean isEasier(double remoteness) {
    return remoteness < nearest;
  }
}

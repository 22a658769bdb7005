package io.octex.runtime.audit;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What the audited queries missed, by one sign of which more means harder. They are cut into bands,
 * each half as large as the one before it.
 */
final class Bands {
  /** A query beyond all audited ones is taken to miss so many times what the target allows. */
  private static final double STRANGER = 50;

  private static final int LEAST_BAND = 16;

  private final double stranger;
  private final double least;
  private final double[] edges;
  private final double[] misses;

  /** From each audited query's sign, and the share of its hits that it missed. */
  Bands(double[] signs, double[] missed, double target) {
    double allowed = Math.max(1 - target, Arrays.stream(missed).average().orElseThrow());
    // One query in so many is beyond them all by chance, and that must not count for much.
    stranger = Math.min(STRANGER, missed.length / 5.0);
    int[] order =
        IntStream.range(0, missed.length)
            .boxed()
            .sorted(Comparator.comparingDouble(query -> signs[query]))
            .mapToInt(query -> query)
            .toArray();
    least = signs[order[0]];
    DoubleStream.Builder upperEdges = DoubleStream.builder();
    DoubleStream.Builder means = DoubleStream.builder();
    for (int start = 0, end; start < order.length; start = end) {
      int left = order.length - start;
      end = start + (left < 2 * LEAST_BAND ? left : left / 2);
      // Queries that tie cannot be told apart, so they share a band.
      while (end < order.length && signs[order[end]] == signs[order[end - 1]]) {
        end++;
      }
      upperEdges.add(signs[order[end - 1]]);
      double sum = Arrays.stream(order, start, end).mapToDouble(query -> missed[query]).sum();
      means.add(Math.min(stranger, sum / (end - start) / allowed));
    }
    edges = upperEdges.build().toArray();
    misses = means.build().toArray();
  }

  /** What a query with this sign is expected to miss, as a multiple of what the target allows. */
  double misses(double sign) {
    int band = band(sign);
    return band < edges.length ? misses[band] : stranger;
  }

  /** How many bands lie below a sign. For queries like the audited ones, the mean is 1 or less. */
  int band(double sign) {
    int band = 0;
    while (band < edges.length && sign > edges[band]) {
      band++;
    }
    return band;
  }

  /** The least sign of an audited query. */
  double least() {
    return least;
  }
}

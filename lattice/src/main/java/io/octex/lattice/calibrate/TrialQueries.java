package io.octex.lattice.calibrate;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.ShardBatch;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.VectorFormat;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Queries to calibrate with, and their true neighbors in one shard. A query's own row is always
 * hidden, since its neighbor row would give the answer away.
 *
 * @param hidden for each query, the other rows that it must do without, ascending
 * @param truth for each query, the nearest of the remaining rows as {@link Candidates}
 */
record TrialQueries(List<float[]> queries, int[][] hidden, long[][] truth) {
  /**
   * A row lies in a family too large to hide if all that is seen of it is this much nearer than
   * rows usually are.
   */
  private static final double ENGULFED = 0.02;

  /** Not halfway, where two families would tie as they do for no real query. */
  private static final double TOWARDS_NEXT = 0.6;

  /** Queries as they are, with their nearest {@code depth} rows. */
  static TrialQueries plain(ShardBatch batch, List<float[]> queries, int depth) {
    batch.load(queries, Batch.OwnRow.HIDDEN);
    return new TrialQueries(
        queries, new int[queries.size()][0], split(batch.search(Effort.EXACT, depth), depth));
  }

  /**
   * The same rows as if each one's whole family were new. A row whose family is too large to hide
   * gives way to a point on the way to the next row, which is outside it.
   */
  TrialQueries withoutFamilies(Shard shard, ShardBatch batch, int depth) {
    VectorFormat format = shard.model().format();
    int seen = Math.min(Family.DEPTH, shard.rows() / 4);
    long[][] nearest = truth;
    if (format.metric() == Metric.IP) {
      batch.load(queries, Batch.OwnRow.HIDDEN);
      nearest = split(batch.searchEuclidean(Family.DEPTH), Family.DEPTH);
    }
    double engulfed = ENGULFED * usualDistance(format);
    TrialQueries fresh = new TrialQueries(new ArrayList<>(queries), hidden.clone(), truth.clone());
    List<Integer> moved = new ArrayList<>();
    for (int query = 0; query < queries.size() && seen > 0; query++) {
      double[] distances =
          Arrays.stream(nearest[query]).limit(seen).mapToDouble(Candidates::distance).toArray();
      float[] outside = towardsNext(query, format.metric());
      if (distances[seen - 1] < engulfed && format.queryFault(outside).isEmpty()) {
        fresh.queries.set(query, outside);
        moved.add(query);
      } else {
        fresh.hide(query, Arrays.copyOf(nearest[query], Family.size(distances)));
      }
    }
    TrialQueries searched = plain(batch, moved.stream().map(fresh.queries::get).toList(), depth);
    for (int i = 0; i < moved.size(); i++) {
      fresh.truth[moved.get(i)] = searched.truth[i];
    }
    return fresh;
  }

  /** Makes these the batch's queries. */
  void loadInto(ShardBatch batch) {
    batch.load(queries, Batch.OwnRow.HIDDEN);
    batch.hide(hidden);
  }

  private void hide(int query, long[] family) {
    int[] rows = Arrays.stream(family).mapToInt(Candidates::row).sorted().toArray();
    hidden[query] = rows;
    truth[query] =
        Arrays.stream(truth[query])
            .filter(each -> Arrays.binarySearch(rows, Candidates.row(each)) < 0)
            .toArray();
  }

  /** The median squared distance from a query to the next. They come in a random order. */
  private double usualDistance(VectorFormat format) {
    float[] left = new float[format.dimension()];
    float[] right = new float[format.dimension()];
    double[] distances = new double[queries.size()];
    for (int query = 0; query < distances.length; query++) {
      format.prepare(queries.get(query), 0, left);
      format.prepare(next(query), 0, right);
      for (int i = 0; i < left.length; i++) {
        distances[query] += ((double) left[i] - right[i]) * ((double) left[i] - right[i]);
      }
    }
    Arrays.sort(distances);
    return distances[distances.length / 2];
  }

  private float[] towardsNext(int query, Metric metric) {
    float[] between = new float[queries.get(query).length];
    for (int end = 0; end < 2; end++) {
      float[] vector = end == 0 ? queries.get(query) : next(query);
      double weight =
          (end == 0 ? 1 - TOWARDS_NEXT : TOWARDS_NEXT)
              / (metric == Metric.COSINE ? Lengths.of(vector, 0, vector.length) : 1);
      for (int i = 0; i < between.length; i++) {
        between[i] += (float) (weight * vector[i]);
      }
    }
    return between;
  }

  private float[] next(int query) {
    return queries.get((query + 1) % queries.size());
  }

  private static long[][] split(LongBuffer answers, int depth) {
    return IntStream.range(0, answers.limit() / depth)
        .mapToObj(
            query ->
                IntStream.range(query * depth, (query + 1) * depth)
                    .mapToLong(answers::get)
                    .filter(each -> each != Candidates.NONE)
                    .toArray())
        .toArray(long[][]::new);
  }
}

package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.ShardBatch;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.Sketcher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures one shard's recall at k. A true neighbor is returned exactly when it is reranked, so its
 * place in the pool tells the recall of every depth of rerank from one walk.
 *
 * <p>Rows fall into shards by hash, so a shard holds a binomial number of a query's k nearest. Its
 * own nearest rows count by the chance that they are among those.
 */
final class Trial {
  private static final int ABSENT = Integer.MAX_VALUE;

  /** Standard errors by which a measured recall must clear its target. */
  private static final double MARGIN = 2;

  /**
   * How an effort did.
   *
   * @param trusted the recall that it can be trusted for
   * @param lost an upper bound on the share of queries that get under half of their hits
   * @param cost in bytes
   */
  record Outcome(
      Effort effort, double recall, double trusted, double lost, double expansions, double cost) {}

  /** What one query got from each of the efforts. */
  private record Result(double[] missed, int[] reranked) {}

  private final Shard shard;
  private final ShardBatch batch;
  private final TrialQueries queries;
  private final double[] weights;

  /** Most anchors stay the same from one effort to the next, and a GPU is slow to give a length. */
  private final Map<Integer, Float> nearestByRow = new HashMap<>();

  Trial(Shard shard, ShardBatch batch, TrialQueries queries, int k, double share) {
    this.shard = shard;
    this.batch = batch;
    this.queries = queries;
    weights = chancesOfAtLeast(k, share);
  }

  /** Walks once, and measures each of these efforts, which differ only in their rerank. */
  List<Outcome> measure(List<Effort> efforts) {
    int size = efforts.get(0).pool();
    long[][] truth = queries.truth();
    queries.loadInto(batch);
    LongBuffer pools = batch.walk(efforts.get(0));
    double expansions = (double) batch.work().expansions() / truth.length;
    Result[] results = new Result[truth.length];
    float[] nearest = new float[truth.length];
    for (int query = 0; query < nearest.length; query++) {
      nearest[query] =
          nearestByRow.computeIfAbsent(
              Candidates.row(pools.get(query * size + efforts.get(0).anchor() - 1)), this::nearest);
    }
    Arrays.parallelSetAll(
        results,
        query -> {
          long[] pool = new long[size];
          pools.get(query * size, pool);
          int[] places = places(truth[query], pool);
          int[] depths =
              efforts.stream()
                  .mapToInt(effort -> rerankDepth(effort, pool, nearest[query]))
                  .toArray();
          return new Result(
              Arrays.stream(depths).mapToDouble(depth -> missed(places, depth)).toArray(), depths);
        });
    List<Outcome> outcomes = new ArrayList<>();
    for (Effort effort : efforts) {
      RecallEstimate tally = RecallEstimate.EMPTY;
      double reranked = 0;
      double lost = 0;
      for (Result result : results) {
        tally = tally.plus(RecallEstimate.of(result.missed()[outcomes.size()]));
        lost += result.missed()[outcomes.size()] > 0.5 ? 1 : 0;
        reranked += result.reranked()[outcomes.size()];
      }
      outcomes.add(
          new Outcome(
              effort,
              tally.recall(),
              tally.recall() - MARGIN * tally.error(1.0 / Calibration.K),
              (lost + MARGIN * Math.sqrt(lost)) / truth.length,
              expansions,
              Costs.of(shard.model()).walk(effort, expansions, reranked / truth.length)));
    }
    return outcomes;
  }

  /** The least sketch distance that a row can have. */
  private float nearest(int row) {
    Sketcher sketcher = shard.model().sketcher();
    if (!sketcher.keepsLengths() || row == Candidates.NO_ROW) {
      return 0;
    }
    ByteBuffer length = ByteBuffer.allocate(Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    shard.get(Table.LENGTHS, row, length);
    return -sketcher.rightAngle() * length.getFloat(0);
  }

  /** How many of a pool's first rows an engine reranks. */
  private static int rerankDepth(Effort effort, long[] pool, float nearest) {
    if (effort.rerankSlack() == 0) {
      return effort.rerank();
    }
    // The distance of a missing candidate is NaN, which is within no reach.
    float reach =
        Effort.reach(Candidates.distance(pool[effort.anchor() - 1]), nearest, effort.rerankSlack());
    int depth = effort.rerank();
    while (depth < pool.length && Candidates.distance(pool[depth]) <= reach) {
      depth++;
    }
    return depth;
  }

  private double missed(int[] places, int rerank) {
    double wanted = 0;
    double missed = 0;
    for (int rank = 0; rank < Math.min(weights.length, places.length); rank++) {
      wanted += weights[rank];
      missed += places[rank] < rerank ? 0 : weights[rank];
    }
    return missed == 0 ? 0 : missed / wanted;
  }

  /** Each true neighbor's place in the pool. Of rows that tie, those that were found come first. */
  private int[] places(long[] truth, long[] pool) {
    int count = Math.min(truth.length, weights.length);
    while (count < truth.length
        && Candidates.order(truth[count]) == Candidates.order(truth[count - 1])) {
      count++;
    }
    long[] rowsAndRanks = new long[count];
    Arrays.setAll(rowsAndRanks, rank -> ((long) Candidates.row(truth[rank]) << 32) | (rank + 1));
    Arrays.sort(rowsAndRanks);
    int[] places = new int[count];
    Arrays.fill(places, ABSENT);
    for (int place = 0; place < pool.length; place++) {
      long row = Candidates.row(pool[place]);
      int at = ~Arrays.binarySearch(rowsAndRanks, row << 32);
      if (at < count && rowsAndRanks[at] >> 32 == row) {
        places[(int) rowsAndRanks[at] - 1] = place;
      }
    }
    for (int rank = 0, tie = 0; rank < count; rank++) {
      if (rank + 1 == count || Candidates.order(truth[rank + 1]) != Candidates.order(truth[rank])) {
        Arrays.sort(places, tie, rank + 1);
        tie = rank + 1;
      }
    }
    return places;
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

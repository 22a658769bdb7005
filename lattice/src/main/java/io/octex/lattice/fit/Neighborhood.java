package io.octex.lattice.fit;

import io.octex.lattice.cpu.Pool;
import io.octex.lattice.cpu.VectorTile;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.model.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A sampled vector's nearest neighbors in the sample. The fit judges its choices by these.
 *
 * @param probe the vector's place in the sample
 * @param neighbors their places, from the nearest
 * @param shrink the factor by which the neighbors would be nearer among all the rows
 * @param nearest the distance to the first of them
 * @param radius the distance within which there are about enough of them for a list
 * @param extent the distance to the last of them
 */
record Neighborhood(
    int probe, int[] neighbors, float shrink, double nearest, double radius, double extent) {
  private static final int PROBES = 384;
  private static final int SIZE = 128;

  /** The neighbors that tell how fast distances grow with rank. */
  private static final int LOCAL = 20;

  /** The neighborhoods of the sample's first vectors, where the sample stands for so many rows. */
  static List<Neighborhood> of(float[][] sample, long rows) {
    Pool[] pools = new Pool[sample.length < 2 ? 0 : Math.min(PROBES, sample.length)];
    Arrays.setAll(pools, probe -> new Pool(SIZE));
    VectorTile dealer = newTile(sample);
    float[][][] probes =
        Arrays.stream(sample).limit(pools.length).map(dealer::deal).toArray(float[][][]::new);
    IntStream.range(0, (sample.length + VectorTile.CAPACITY - 1) / VectorTile.CAPACITY)
        .parallel()
        .forEach(tile -> offerTile(sample, tile * VectorTile.CAPACITY, probes, pools));
    double share = Math.min(1, (double) sample.length / rows);
    return IntStream.range(0, pools.length)
        .mapToObj(probe -> of(probe, pools[probe], share))
        .toList();
  }

  private static VectorTile newTile(float[][] sample) {
    return new VectorTile(sample[0].length, ElementType.FLOAT32, Metric.L2);
  }

  /** A pool keeps the best of what it is offered, so the order of the tiles does not matter. */
  private static void offerTile(float[][] sample, int first, float[][][] probes, Pool[] pools) {
    VectorTile tile = newTile(sample);
    int count = Math.min(VectorTile.CAPACITY, sample.length - first);
    for (int i = 0; i < count; i++) {
      tile.set(i, sample[first + i]);
    }
    tile.distances(
        probes,
        (distances, probe) -> {
          Pool pool = pools[probe];
          synchronized (pool) {
            for (int i = 0; i < count; i++) {
              if (first + i != probe) {
                pool.admit(Candidates.of(distances[i], first + i));
              }
            }
          }
        });
  }

  /** Where a neighbor would lie among all the rows, in any linear image of the sample. */
  float[] shrunk(float[][] image, int rank) {
    float[] moved = image[probe].clone();
    for (int i = 0; i < moved.length; i++) {
      moved[i] += shrink * (image[neighbors[rank]][i] - moved[i]);
    }
    return moved;
  }

  /** In m dimensions, distances go as the density to the power -1/m. Hill's estimator gives 1/m. */
  private static Neighborhood of(int probe, Pool pool, double share) {
    int last = Math.min(LOCAL, pool.size()) - 1;
    double[] logs =
        IntStream.rangeClosed(0, last)
            .mapToDouble(
                rank ->
                    StrictMath.log(Math.max(Float.MIN_NORMAL, Candidates.distance(pool.get(rank))))
                        / 2)
            .toArray();
    double exponent = Arrays.stream(logs).map(log -> logs[last] - log).sum() / Math.max(1, last);
    int[] neighbors =
        IntStream.range(0, pool.size()).map(rank -> Candidates.row(pool.get(rank))).toArray();
    return new Neighborhood(
        probe,
        neighbors,
        (float) StrictMath.pow(share, Math.min(1, exponent)),
        StrictMath.exp(logs[0]),
        StrictMath.exp(logs[last]),
        Math.sqrt(Candidates.distance(pool.get(pool.size() - 1))));
  }
}

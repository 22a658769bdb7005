package io.octex.lattice.cpu;

import io.octex.lattice.engine.Candidates;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares prepared queries with every row of a shard, or with every selected one.
 *
 * @param hiddenRows for each query, a row that it must not find
 */
record CpuExactScan(
    CpuShard shard, int @Nullable [] selected, float[][] queries, int[] hiddenRows, int k) {
  /** From so many queries, it pays to lay the rows out in tiles. */
  private static final int TILE_QUERIES = 12;

  /** A thread is worth waking for so many pairs of a query and a row. */
  private static final int THREAD_PAIRS = 4096;

  /** The best k rows of each query. Each thread takes a share of the rows, for all the queries. */
  Pool[] nearest() {
    int rows = selected == null ? shard.rows() : selected.length;
    long worthwhile = Math.min((long) rows * queries.length / THREAD_PAIRS, rows / (8 * k));
    int threads = (int) Math.max(1, Math.min(shard.workers().threads(), worthwhile));
    Pool[][] shares = new Pool[threads][];
    shard
        .workers()
        .forEach(
            threads,
            () ->
                share ->
                    shares[share] =
                        scan(
                            (int) ((long) rows * share / threads),
                            (int) (rows * (share + 1L) / threads)));
    for (int share = 1; share < threads; share++) {
      for (int query = 0; query < queries.length; query++) {
        for (int rank = 0; rank < shares[share][query].size(); rank++) {
          shares[0][query].admit(shares[share][query].get(rank));
        }
      }
    }
    return shares[0];
  }

  private Pool[] scan(int first, int end) {
    Pool[] pools = new Pool[queries.length];
    Arrays.setAll(pools, query -> new Pool(k));
    ObjIntConsumer<int[]> admit = queries.length < TILE_QUERIES ? byBounds(pools) : byTiles(pools);
    int[] rows = new int[VectorTile.CAPACITY];
    for (int at = first; at < end; at += rows.length) {
      int count = Math.min(rows.length, end - at);
      for (int i = 0; i < count; i++) {
        rows[i] = selected == null ? at + i : selected[at + i];
      }
      admit.accept(rows, count);
    }
    return pools;
  }

  private ObjIntConsumer<int[]> byBounds(Pool[] pools) {
    RowScorer.ByVectors[] scorers = new RowScorer.ByVectors[queries.length];
    for (int query = 0; query < queries.length; query++) {
      scorers[query] = new RowScorer.ByVectors(shard);
      scorers[query].load(queries[query], new byte[0]);
    }
    return (rows, count) -> {
      for (int query = 0; query < queries.length; query++) {
        scorers[query].admit(rows, count, hiddenRows[query], pools[query]);
      }
    };
  }

  private ObjIntConsumer<int[]> byTiles(Pool[] pools) {
    VectorFormat format = shard.model().format();
    RowTable vectors = shard.vectors();
    VectorTile tile = new VectorTile(format.dimension(), format.type(), format.metric());
    float[] vector = new float[format.dimension()];
    float[][][] dealt = Arrays.stream(queries).map(tile::deal).toArray(float[][][]::new);
    return (rows, count) -> {
      for (int i = 0; i < count; i++) {
        format.type().decode(vectors.chunk(rows[i]), vectors.offset(rows[i]), vector);
        tile.set(i, vector);
      }
      tile.distances(
          dealt,
          (distances, query) -> {
            float reach = pools[query].reach();
            for (int i = 0; i < count; i++) {
              if (distances[i] <= reach && rows[i] != hiddenRows[query]) {
                pools[query].admit(Candidates.of(distances[i], rows[i]));
              }
            }
          });
    };
  }
}

package io.octex.lattice.cpu;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Table;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.simd.RowTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares queries with every row of a shard, or with every selected one. */
final class ExactScan {
  private ExactScan() {}

  /** A shard's vectors by tile, dimension and row. */
  static float[][][] layOut(CpuShard shard) {
    VectorFormat format = shard.model().format();
    RowTable vectors = shard.table(Table.VECTORS);
    int count = (shard.rows() + VectorTile.CAPACITY - 1) / VectorTile.CAPACITY;
    float[][][] tiles = new float[count][format.dimension()][VectorTile.CAPACITY];
    float[] vector = new float[format.dimension()];
    for (int row = 0; row < shard.rows(); row++) {
      format.type().decode(vectors.chunk(row), vectors.offset(row), vector);
      for (int i = 0; i < vector.length; i++) {
        tiles[row / VectorTile.CAPACITY][i][row % VectorTile.CAPACITY] = vector[i];
      }
    }
    return tiles;
  }

  /** The best {@code k} rows for each prepared query, apart from that query's hidden row. */
  static Pool[] nearest(
      CpuShard shard,
      int @Nullable [] selected,
      Metric metric,
      float[][] queries,
      int[] hiddenRows,
      int k) {
    int rows = selected == null ? shard.rows() : selected.length;
    boolean laidOut = selected == null && shard.isFlat();
    VectorFormat format = shard.model().format();
    RowTable vectors = shard.table(Table.VECTORS);
    VectorTile tile = new VectorTile(format.dimension(), format.type(), metric);
    float[] vector = new float[format.dimension()];
    float[][][] dealt = Arrays.stream(queries).map(tile::deal).toArray(float[][][]::new);
    int[] tileRows = new int[VectorTile.CAPACITY];
    Pool[] pools = new Pool[queries.length];
    Arrays.setAll(pools, query -> new Pool(k));
    for (int first = 0; first < rows; first += VectorTile.CAPACITY) {
      int count = Math.min(VectorTile.CAPACITY, rows - first);
      for (int i = 0; i < count; i++) {
        tileRows[i] = selected == null ? first + i : selected[first + i];
        if (!laidOut) {
          format.type().decode(vectors.chunk(tileRows[i]), vectors.offset(tileRows[i]), vector);
          tile.set(i, vector);
        }
      }
      if (laidOut) {
        tile.use(shard.tiles()[first / VectorTile.CAPACITY]);
      }
      tile.distances(
          dealt,
          (distances, query) -> {
            float reach = pools[query].reach();
            for (int i = 0; i < count; i++) {
              if (distances[i] <= reach && tileRows[i] != hiddenRows[query]) {
                pools[query].admit(Candidates.of(distances[i], tileRows[i]));
              }
            }
          });
    }
    return pools;
  }
}

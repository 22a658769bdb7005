package io.octex.lattice.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorTileTest {
  @ParameterizedTest
  @CsvSource({"UINT8, L2", "FLOAT16, L2", "FLOAT32, L2", "UINT8, IP", "FLOAT32, IP"})
  void agreesWithTheRerankToTheBit(ElementType type, Metric metric) {
    for (int dimension : new int[] {1, 7, 33, 128, 301}) {
      float[][] vectors = Vectors.embeddings(50, dimension, 1);
      float[][] queries = Vectors.embeddings(6, dimension, 2);
      VectorFormat format = new VectorFormat(metric, type, new float[dimension], 0);
      VectorTile tile = new VectorTile(dimension, type, metric);
      for (int row = 0; row < vectors.length; row++) {
        tile.set(row, vectors[row]);
      }

      float[][] distances = new float[queries.length][];
      tile.distances(
          Arrays.stream(queries).map(tile::deal).toArray(float[][][]::new),
          (all, query) -> distances[query] = all.clone());
      for (int query = 0; query < queries.length; query++) {
        for (int row = 0; row < vectors.length; row++) {
          assertThat(distances[query][row])
              .isEqualTo(
                  Distances.exactDistance(queries[query], vectors[row], type, metric == Metric.IP));
          assertThat(format.distance(distances[query][row]))
              .isCloseTo(Vectors.distance(metric, queries[query], vectors[row]), within(0.01));
        }
      }
    }
  }
}

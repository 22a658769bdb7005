package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches by id and within a distance, under each metric and with each type of stored vector. */
class StoredIdsTest {
  @ParameterizedTest
  @CsvSource({"COSINE, FLOAT32", "COSINE, FLOAT16", "L2, FLOAT16"})
  void roundingNeverPutsAVectorFurtherFromItselfThanATwinMayBe(Metric metric, ElementType type) {
    float[][] vectors = Vectors.embeddings(200, 24, 1);
    float[] origin = new float[24];
    Arrays.fill(origin, 0.1f);
    VectorFormat format = new VectorFormat(metric, type, origin, 3);
    for (float[] vector : vectors) {
      float[] stored = new float[24];
      byte[] bytes = new byte[format.vectorBytes()];
      format.prepare(vector, 0, stored);
      type.encode(stored, bytes, 0);
      type.decode(bytes, 0, stored);
      float[] read = new float[24];
      for (int i = 0; i < read.length; i++) {
        read[i] = (float) (stored[i] / format.scale() + origin[i]);
      }

      for (float[] query : List.of(vector, read)) {
        float[] prepared = new float[24];
        format.prepare(query, 0, prepared);
        double apart = format.distance((float) Vectors.distance(Metric.L2, prepared, stored));
        assertThat(apart).isLessThanOrEqualTo(format.twinDistance(query));
      }
    }
  }

  @Test
  void underCosineEachIdFindsItsOwnVectorAndNoOtherAtADistanceOfZero() throws IOException {
    try (OctexIndex index =
        OctexIndex.open(
            "src/test/resources/format-1/cosine-floats",
            OpenOptions.defaults().withEngine(EngineChoice.CPU))) {
      float[][] query = Vectors.bytes(1, index.status().version().dimension(), 1);
      SearchOptions exact = SearchOptions.k(50).withRecall(1);
      Hits some = index.search(query, exact).hits();
      List<String> ids = IntStream.range(0, 50).mapToObj(rank -> some.idText(0, rank)).toList();

      Hits twins = index.searchByIds(ids, exact.withMaxDistance(0)).hits();

      for (int i = 0; i < ids.size(); i++) {
        assertThat(twins.count(i)).as(ids.get(i)).isPositive();
        for (int rank = 0; rank < twins.count(i); rank++) {
          assertThat(twins.distance(i, rank)).isZero();
          assertThat(index.vectorOf(twins.idText(i, rank)).orElseThrow())
              .isEqualTo(index.vectorOf(ids.get(i)).orElseThrow());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"l2-bytes", "cosine-floats", "ip-halves"})
  void anIdsVectorHasTheDistancesThatTheIndexGivesIt(String name) throws IOException {
    try (OctexIndex index =
        OctexIndex.open(
            "src/test/resources/format-1/" + name,
            OpenOptions.defaults().withEngine(EngineChoice.CPU))) {
      VersionInfo version = index.status().version();
      float[] query = Vectors.bytes(1, version.dimension(), 1)[0];
      SearchOptions exact = SearchOptions.k(20).withRecall(1);
      Hits hits = index.search(new float[][] {query}, exact).hits();

      for (int rank = 0; rank < 20; rank++) {
        float[] stored = index.vectorOf(hits.idText(0, rank)).orElseThrow();
        assertThat(Vectors.distance(version.metric(), query, stored))
            .isCloseTo(hits.distance(0, rank), withinPercentage(0.01));
      }
      Hits within =
          index.search(new float[][] {query}, exact.withMaxDistance(hits.distance(0, 7))).hits();
      assertThat(within.count(0)).isBetween(8, 19);
      assertThat(within.distance(0, within.count(0) - 1)).isEqualTo(hits.distance(0, 7));
    }
  }
}

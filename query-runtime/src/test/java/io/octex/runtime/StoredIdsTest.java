package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.octex.lattice.data.Hits;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches by id and within a distance, under each metric and with each type of stored vector. */
class StoredIdsTest {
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

package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.octex.format.Manifest;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexBuilderTest {
  private static final float[][] BASE = Vectors.embeddings(6000, 48, 1);
  private static final float[][] QUERIES = Vectors.embeddings(300, 48, 2);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"L2, 1", "L2, 3", "COSINE, 2", "IP, 2"})
  void reachesItsRecallOnFreshQueries(Metric metric, int shards) throws IOException {
    String input = Vectors.writeFbin(folder.resolve("base.fbin"), BASE);
    Manifest manifest;
    try (SparkSession spark = Builds.spark(2)) {
      Builds.build(
          spark,
          input,
          folder.resolve("index"),
          BuildOptions.DEFAULTS.withMetric(metric).withShards(shards));
      manifest = Builds.soundLive(folder.resolve("index")).manifest();
    }

    assertThat(manifest.shards()).hasSize(shards);
    assertThat(manifest.searchesExactly()).isFalse();
    try (OctexIndex index = Builds.open(folder.resolve("index"))) {
      Hits hits = index.search(QUERIES, 10).hits();
      assertThat(Vectors.recall(metric, BASE, QUERIES, hits, 10)).isGreaterThan(0.985);
      assertThat(
              Vectors.recall(
                  metric,
                  BASE,
                  QUERIES,
                  index.search(QUERIES, SearchOptions.k(10).withRecall(1)).hits(),
                  10))
          .isEqualTo(1);
      for (int rank = 0; rank < 10; rank++) {
        assertThat(hits.distance(0, rank))
            .isCloseTo(
                Vectors.distance(metric, QUERIES[0], BASE[(int) hits.id(0, rank)]),
                withinPercentage(0.01));
      }
    }
  }

  @Test
  void filesPartitionsAndCoresDoNotChangeAByte() throws IOException {
    float[][] base = Arrays.copyOf(BASE, 2400);
    String whole = Vectors.writeFbin(folder.resolve("base.fbin"), base);
    for (int piece = 0; piece < 12; piece++) {
      Vectors.writeFbin(
          folder.resolve("pieces/" + piece + ".fbin"),
          Arrays.copyOfRange(base, 200 * piece, 200 * piece + 200));
    }
    BuildOptions options = Builds.ON_CPU.withShards(2);

    BuildReport first;
    try (SparkSession spark = Builds.spark(1)) {
      first = Builds.build(spark, whole, folder.resolve("first"), options);
    }
    BuildReport second;
    try (SparkSession spark = Builds.spark(3)) {
      second =
          Builds.build(
              spark, folder.resolve("pieces").toString(), folder.resolve("second"), options);
    }

    // The manifest holds every other file's size and checksum.
    String manifest = Builds.soundLive(folder.resolve("first")).manifestFile().path();
    assertThat(second.build()).isEqualTo(first.build());
    assertThat(folder.resolve("second").resolve(manifest))
        .hasSameBinaryContentAs(folder.resolve("first").resolve(manifest));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 1", "3, 7, 5", "600, 128, 1", "40, 4096, 2"})
  void aSmallIndexOfAnyShapeIsExactAndNeverPads(int rows, int dimension, int shards)
      throws IOException {
    float[][] base = Vectors.embeddings(rows, dimension, 1);
    float[][] queries = Vectors.embeddings(20, dimension, 2);
    String input = Vectors.writeFbin(folder.resolve("base.fbin"), base);

    Builds.tiny(input, folder.resolve("index"), BuildOptions.DEFAULTS.withShards(shards));
    Builds.soundLive(folder.resolve("index"));
    try (OctexIndex index = Builds.open(folder.resolve("index"))) {
      Hits hits = index.search(queries, 10).hits();
      assertThat(hits.count(0)).isEqualTo(Math.min(10, rows));
      assertThat(Vectors.recall(Metric.L2, base, queries, hits, 10)).isEqualTo(1);
      assertThat(index.status().scannedQueries()).isEqualTo(queries.length);
    }
  }
}

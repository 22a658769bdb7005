package io.octex.builder.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.Builds;
import io.octex.builder.FaultyFileSystem;
import io.octex.builder.Progress;
import io.octex.builder.input.DatasetInput;
import io.octex.builder.input.Input;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.lattice.data.Hits;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shards of several parts, which at the real part size only inputs above 16 MiB have. */
class PartsTest {
  private static final long ONE_PART = 1 << 30;
  private static final long SMALL_PARTS = 16 << 10;
  private static final float[][] QUERIES = Vectors.embeddings(100, 4, 2);

  @TempDir Path folder;

  @AfterEach
  void mendStorage() {
    FaultyFileSystem.hook = FaultyFileSystem.Hook.NONE;
  }

  @Test
  void severalPartsInAShardGiveTheHitsOfOne() throws IOException {
    Manifest whole = build(folder.resolve("whole"), ONE_PART);
    Manifest cut = build(folder.resolve("cut"), SMALL_PARTS);

    assertThat(whole.shards()).hasSize(2).allMatch(shard -> shard.parts().size() == 1);
    assertThat(cut.shards()).hasSize(2).allMatch(shard -> shard.parts().size() > 5);
    assertThat(cut.rows()).isEqualTo(3000);
    assertThat(cut.distinctVectors()).isEqualTo(2800);
    assertThat(cut.searchesExactly()).isFalse();
    assertThat(cut.calibration()).isEqualTo(whole.calibration());
    for (double recall : new double[] {0.9, 1}) {
      assertThat(hits("cut", recall)).isEqualTo(hits("whole", recall));
    }
  }

  @Test
  void aRerunWritesOnlyThePartsThatAreMissing() throws IOException {
    Manifest undisturbed = build(folder.resolve("undisturbed"), SMALL_PARTS);
    String index = FaultyFileSystem.location(folder.resolve("index"));
    FaultyFileSystem.hook =
        (step, path) -> {
          if (path.endsWith("lists.arrow")) {
            throw new IOException("injected");
          }
        };
    assertThatThrownBy(() -> build(index, SMALL_PARTS)).hasMessageContaining("injected");
    String lost = undisturbed.shards().get(1).parts().get(3).vectors().path();
    Files.delete(folder.resolve("index").resolve(lost));

    List<String> written = new CopyOnWriteArrayList<>();
    FaultyFileSystem.hook =
        (step, path) -> {
          if (step == FaultyFileSystem.Step.RENAME && path.contains("/vectors-")) {
            written.add(path);
          }
        };
    assertThat(build(index, SMALL_PARTS)).isEqualTo(undisturbed);
    assertThat(written).singleElement().asString().endsWith(lost);
  }

  private Manifest build(Object index, long partBytes) throws IOException {
    VectorInput queries = Builds.input(Vectors.writeFbin(folder.resolve("queries.fbin"), QUERIES));
    return Builds.withParts(input(), index, partBytes, 2, queries, Progress.NONE);
  }

  /** String ids, of which the last 200 belong to twins of the first 200. */
  private static Input input() throws IOException {
    return DatasetInput.of(
        Builds.shared()
            .range(3000)
            .selectExpr(
                "concat('d', id) as id",
                "transform(sequence(1, 4), i -> hash(id % 2800, i) / 1e9) as vector"),
        "rows",
        Columns.AUTOMATIC);
  }

  private List<String> hits(String index, double recall) throws IOException {
    try (OctexIndex open = Builds.open(folder.resolve(index))) {
      Hits hits = open.search(QUERIES, SearchOptions.k(10).withRecall(recall)).hits();
      return IntStream.range(0, 10 * QUERIES.length)
          .mapToObj(i -> hits.idText(i / 10, i % 10) + " at " + hits.distance(i / 10, i % 10))
          .toList();
    }
  }
}

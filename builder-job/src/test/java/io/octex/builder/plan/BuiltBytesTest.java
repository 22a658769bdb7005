package io.octex.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.builder.BuildOptions;
import io.octex.builder.Builds;
import io.octex.builder.IndexShape;
import io.octex.format.history.Version;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A rerun takes the files that it finds under its build's id for its own. So when the same input
 * comes to give other bytes, {@link Plan#BUILDER_VERSION} must change the id, or a resumed build
 * would mix old files with new ones.
 */
class BuiltBytesTest {
  private static final String NAME = "built-bytes-" + Plan.BUILDER_VERSION + ".txt";
  private static final Path STORED = Path.of("src/test/resources", NAME);
  private static final Path FOUND = Path.of("target", NAME);

  @TempDir Path folder;

  private final List<String> digests = new ArrayList<>();

  @Test
  void theBytesAreThoseOfThisBuilderVersion() throws IOException {
    String bytes = write("bytes", Vectors.bytes(1100, 24, 1));
    String families = write("families", families());
    String wide = write("wide", Vectors.embeddings(16_500, 256, 1)); // Float16 starts at 16 MiB.
    // Calibrating on the rows takes most of a small build's time, so only one build does it.
    build(bytes, Metric.L2, Builds.ON_CPU, ElementType.UINT8);
    build(bytes, Metric.IP, withFewQueries(24), ElementType.UINT8); // Cosine never stores bytes.
    IndexShape quick = new IndexShape(64, 4, 1, null, null, null, 16, null, List.of(0));
    for (Metric metric : Metric.values()) {
      build(families, metric, withFewQueries(16).withShards(2), ElementType.FLOAT32);
      build(wide, metric, withFewQueries(256).withShape(quick), ElementType.FLOAT16);
    }
    Files.write(FOUND, digests);

    assertThat(STORED)
        .withFailMessage(
            "Builder version %d has no digests yet. In builder-job, move %s to %s and remove the last version's file.",
            Plan.BUILDER_VERSION, FOUND, STORED)
        .exists();
    assertThat(digests)
        .as(
            "The built bytes have changed. If that is intended, raise Plan.BUILDER_VERSION and run this test again, which then says how to store the new digests")
        .containsExactlyElementsOf(Files.readAllLines(STORED));
  }

  /** Families of near copies, which get far edges, and some twins. */
  private static float[][] families() {
    float[][] centers = Vectors.embeddings(60, 16, 1);
    Random random = new Random(1);
    float[][] rows = new float[2400][];
    Arrays.setAll(rows, row -> centers[row % centers.length]);
    return Vectors.concat(
        Vectors.map(rows, value -> value + random.nextGaussian() / 50), centers, centers);
  }

  private BuildOptions withFewQueries(int dimension) throws IOException {
    return Builds.ON_CPU.withQueries(
        write("queries-" + dimension, Vectors.embeddings(8, dimension, 2)));
  }

  private String write(String name, float[][] vectors) throws IOException {
    return Vectors.writeFbin(folder.resolve(name + ".fbin"), vectors);
  }

  /** The manifest holds the size and checksum of every other file. */
  private void build(String input, Metric metric, BuildOptions options, ElementType type)
      throws IOException {
    Path index = folder.resolve(metric + "-" + type);
    Builds.tiny(input, index, options.withMetric(metric));
    Version built = Builds.soundLive(index);
    assertThat(built.manifest().elementType()).isEqualTo(type);
    digests.add(
        index.getFileName()
            + " "
            + DigestUtils.sha256Hex(
                Files.readAllBytes(index.resolve(built.manifestFile().path()))));
  }
}

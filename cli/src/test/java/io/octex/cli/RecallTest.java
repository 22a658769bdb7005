package io.octex.cli;

import static io.octex.cli.Run.octex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.builder.spark.Sessions;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.EngineChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that are unlike the rows, through each command that sets an effort. */
class RecallTest {
  private static final int DIMENSION = 160;
  private static final float[][] BASE = Vectors.embeddings(5000, DIMENSION, 1);
  private static final float[][] STRAYS = Vectors.strays(400, DIMENSION, 2);

  @TempDir static Path shared;
  private static String input;
  private static String strays;
  private static String otherStrays;

  @TempDir Path folder;
  private Path index;

  @BeforeAll
  static void buildIndex() throws IOException {
    input = Vectors.writeFbin(shared.resolve("base.fbin"), BASE);
    strays = Vectors.writeFbin(shared.resolve("strays.fbin"), STRAYS);
    otherStrays =
        Vectors.writeFbin(shared.resolve("others.fbin"), Vectors.strays(400, DIMENSION, 3));
    octex("build", "--input", input, "--index", shared.resolve("index")).succeeded();
  }

  @BeforeEach
  void copyIndex() throws IOException {
    index = folder.resolve("index");
    FileUtils.copyDirectory(shared.resolve("index").toFile(), index.toFile());
  }

  @Test
  void searchAuditsItsQueriesAndAlwaysWritesTheSame() throws IOException {
    assertThat(search("plain.jsonl", "--no-audit").err()).doesNotContain("audit");
    assertThat(recall("plain.jsonl")).isGreaterThanOrEqualTo(0.985);

    assertThat(search("audited.jsonl").err())
        .containsPattern("audit: (recall@10 (0\\.99|1\\.00)|exact search, since).* on 400 queries");
    assertThat(recall("audited.jsonl")).isGreaterThanOrEqualTo(0.985);

    search("again.jsonl", "--threads", 1);
    assertThat(folder.resolve("again.jsonl"))
        .hasSameBinaryContentAs(folder.resolve("audited.jsonl"));
  }

  /**
   * With a local GPU, for which the CPU engine stands in, the join takes its sample without Spark.
   */
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "gpu"})
  void joinAuditsItsQueriesAsSearchDoes(String engine) throws IOException {
    search("searched.parquet");
    Path joined = folder.resolve("joined");

    JsonNode audit;
    System.setProperty("octex.fakeGpus", "true");
    try {
      audit =
          octex(
                  "join",
                  "--index",
                  index,
                  "--queries",
                  strays,
                  "--output",
                  joined,
                  "--engine",
                  engine,
                  "--json")
              .succeeded()
              .json()
              .get("audit");
    } finally {
      System.clearProperty("octex.fakeGpus");
    }

    assertThat(audit.get("recall").asDouble()).isGreaterThanOrEqualTo(0.99);
    assertThat(audit.get("raise").asInt()).isPositive();
    try (SparkSession spark = Sessions.start("reader", EngineChoice.CPU, false)) {
      assertThat(spark.read().parquet(joined.toString()).collectAsList())
          .isEqualTo(
              spark.read().parquet(folder.resolve("searched.parquet").toString()).collectAsList());
    }
  }

  @Test
  void aBuildThatIsGivenQueriesNeedsNoAudit() throws IOException {
    Run build =
        octex("build", "--input", input, "--index", index, "--queries", otherStrays).succeeded();

    assertThat(build.out()).contains("calibrated on 400 real queries");
    search("hits.jsonl", "--no-audit");
    assertThat(recall("hits.jsonl")).isGreaterThanOrEqualTo(0.985);
  }

  @Test
  void calibrateFitsAStoredBuildInEitherDirection() throws IOException {
    long ofRows = defaultCost();

    assertThat(octex("calibrate", "--index", index, "--queries", otherStrays).succeeded().out())
        .contains("400 real queries", "give later builds --queries");
    search("hits.jsonl", "--no-audit");
    assertThat(recall("hits.jsonl")).isGreaterThanOrEqualTo(0.985);
    long ofStrays = defaultCost();
    assertThat(ofStrays).isGreaterThan(ofRows);

    String usual =
        Vectors.writeFbin(folder.resolve("usual.fbin"), Vectors.embeddings(1000, DIMENSION, 4));
    octex("calibrate", "--index", index, "--queries", usual).succeeded();
    assertThat(defaultCost()).isLessThan(ofStrays);
    assertThat(index.resolve("leases")).isEmptyDirectory();
    octex("verify", "--index", index).succeeded();
  }

  @Test
  void noRecallIsShownThatRealQueriesHaveNotMeasured() throws IOException {
    String few = Vectors.writeFbin(folder.resolve("few.fbin"), Arrays.copyOf(STRAYS, 200));
    JsonNode ofRows = octex("inspect", "--index", index, "--json").succeeded().json();

    assertThat(ofRows.findValues("recall")).hasSize(6).allMatch(JsonNode::isNull);
    assertThat(octex("calibrate", "--index", index, "--queries", few).succeeded().out())
        .contains("takes 384 distinct queries");
    assertThat(octex("inspect", "--index", index, "--json").json().get("recall").isNull()).isTrue();
  }

  @Test
  void calibrateRefusesBadQueriesAndStoresNothing() throws IOException {
    String narrow = Vectors.writeFbin(folder.resolve("narrow.fbin"), Vectors.embeddings(2, 5, 1));

    octex("calibrate", "--index", index, "--queries", narrow).failed(2, "dimension 5", "160");
    assertThat(octex("inspect", "--index", index, "--json").json().get("calibratedOn").asText())
        .isEqualTo("rows");
  }

  private long defaultCost() throws IOException {
    return octex("inspect", "--index", index, "--json")
        .succeeded()
        .json()
        .at("/costs/2/bytesPerQuery")
        .asLong();
  }

  private Run search(String output, Object... more) {
    return octex(
            ArrayUtils.insert(
                0,
                more,
                "search",
                "--index",
                index,
                "--queries",
                strays,
                "--output",
                folder.resolve(output)))
        .succeeded();
  }

  private double recall(String output) throws IOException {
    Ids ids = new Ids(IdType.INT64);
    ObjectMapper json = new ObjectMapper();
    for (String line : Files.readAllLines(folder.resolve(output))) {
      json.readTree(line).get("ids").forEach(id -> ids.add(id.asLong()));
    }
    int[] starts = IntStream.rangeClosed(0, STRAYS.length).map(query -> 10 * query).toArray();
    return Vectors.recall(
        Metric.L2,
        BASE,
        STRAYS,
        new Hits(
            starts,
            ids.type(),
            IntStream.range(0, ids.size()).mapToLong(ids::number).toArray(),
            new double[ids.size()]),
        10);
  }
}

package io.octex.cli;

import static io.octex.cli.Run.octex;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Arguments that name the wrong file, or the wrong ids. */
class MistakesTest {
  private static final int ROWS = 20;

  @TempDir static Path shared;

  @TempDir Path folder;
  private Path index;
  private Path queries;

  @BeforeAll
  static void buildIndex() throws IOException {
    StringBuilder rows = new StringBuilder();
    float[][] vectors = Vectors.embeddings(ROWS, 4, 1);
    for (int row = 0; row < ROWS; row++) {
      rows.append("{\"id\": %d, \"vector\": %s}\n".formatted(row, Arrays.toString(vectors[row])));
    }
    Path input = Files.createDirectory(shared.resolve("data")).resolve("rows.jsonl");
    Files.writeString(input, rows);
    octex("build", "--input", input, "--index", shared.resolve("index"), "--shards", 2).succeeded();
  }

  @BeforeEach
  void copyIndex() throws IOException {
    FileUtils.copyDirectory(shared.toFile(), folder.toFile());
    index = folder.resolve("index");
    queries = folder.resolve("data/rows.jsonl");
  }

  @Test
  void anOutputOnOrInAnInputIsRefused() throws IOException {
    Path data = queries.getParent();
    Path link = Files.createSymbolicLink(folder.resolve("link"), data);
    Path links = Files.createDirectory(folder.resolve("links"));
    Files.createSymbolicLink(links.resolve("rows.jsonl"), queries);
    Path ids = Files.writeString(folder.resolve("ids.txt"), "1\n");

    for (Object input : List.of(queries, queries.toUri(), data, link, links, data + "/*.jsonl")) {
      search(input, queries).failed(2, "lies on or in --queries");
    }
    search(queries, link.resolve("../data/rows.jsonl")).failed(2, "--queries");
    search(data, link.resolve("new/hits.jsonl")).failed(2, "--queries");
    search(data + "/**/*.jsonl", data.resolve("hits.jsonl")).failed(2, "--queries");
    search(queries, index.resolve("deletes/hits.arrow")).failed(2, "--index");
    search(queries, ids, "--allow", ids).failed(2, "--allow");
    search(queries, ids, "--deny", folder + "/*.txt").failed(2, "--deny");
    bench(index.resolve("bench")).failed(2, "--index");
    assertThat(queries).hasSameBinaryContentAs(shared.resolve("data/rows.jsonl"));

    search(queries, data.resolve("rows.jsonl.parquet")).succeeded();
    search(data + "/*.jsonl", data.resolve("out/hits.jsonl")).succeeded();
  }

  @Test
  void listsSayHowManyOfTheirIdsTheIndexLacks() throws IOException {
    Path ids = Files.writeString(folder.resolve("ids.txt"), "1\n2\n2\n500\n600\n");

    for (String flag : List.of("--allow", "--deny")) {
      assertThat(search(queries, folder.resolve("hits"), flag, ids).succeeded().err())
          .contains(flag + ": 5 id(s), of which the index lacks 2");
    }
    assertThat(octex("delete", "--index", index, "--ids", ids).succeeded().out())
        .contains("2 of them are not in the live version");
    assertThat(octex("delete", "--index", index, "--ids", ids, "--json").json().get("absent"))
        .hasToString("2");
  }

  @Test
  void aDeleteThatIsADanglingLinkStopsReadersUntilItIsCleared() throws IOException {
    Path ids = Files.writeString(folder.resolve("ids.txt"), "1\n");
    String name =
        octex("delete", "--index", index, "--ids", ids, "--json").json().get("name").asText();
    Path file = index.resolve("deletes/" + name + ".arrow");
    Files.delete(file);
    Files.createSymbolicLink(file, folder.resolve("unmounted"));

    octex("verify", "--index", index).failed(1, name);
    search(queries, folder.resolve("hits")).failed(1, name);
    octex("delete", "--index", index, "--clear").succeeded();
    octex("verify", "--index", index).succeeded();
  }

  @Test
  void theTruthOfAnotherSetIsRefused() throws IOException {
    bench(folder.resolve("bench"), "--truth", truth(row -> (row + 1) % ROWS))
        .failed(2, "ground truth is of other rows", "only 0%");
    Run right = bench("-", "--truth", truth(row -> row)).succeeded();
    assertThat(right.json().at("/calibrated/recall").asDouble()).isOne();
  }

  @Test
  void anS3LocationIsToldItsScheme() {
    octex("inspect", "--index", "s3://bucket/index").failed(2, "write s3a://");
    search("s3://bucket/queries", folder.resolve("hits")).failed(2, "write s3a://");
    search(queries, "s3://bucket/hits").failed(2, "write s3a://");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aDashIsStandardOutputAndAFullDiskThereIsNamed() throws Exception {
    Path file = folder.resolve("hits.jsonl");
    search(queries, file).succeeded();

    searchToStandardOutput("piped").exits(0);
    assertThat(folder.resolve("piped")).hasSameBinaryContentAs(file);
    assertThat(folder.resolve("-")).doesNotExist();
    assertThat(searchToStandardOutput("/dev/full").exits(1))
        .endsWith("octex: cannot write to standard output: No space left on device\n");
  }

  @Test
  void aHeapThatIsTooSmallIsNamedInOneLine() throws Exception {
    Path huge = folder.resolve("ids.txt");
    Files.writeString(huge, "1\n".repeat(10_000_000));
    Object[] delete = Service.octex("delete", "--index", index, "--ids", huge);

    assertThat(Service.start(folder, Map.of(), ArrayUtils.insert(1, delete, "-Xmx64m")).exits(1))
        .hasLineCount(1)
        .contains("out of memory", "-Xmx");
  }

  private Service searchToStandardOutput(String target) throws IOException {
    return Service.start(
        folder,
        Map.of("LC_ALL", "C"),
        ArrayUtils.insert(
            0,
            Service.octex("search", "--index", index, "--queries", queries, "--output", "-"),
            "sh",
            "-c",
            "exec \"$@\" > \"$0\"",
            target));
  }

  private Path truth(IntUnaryOperator nearest) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(8 * ROWS).order(ByteOrder.LITTLE_ENDIAN);
    for (int row = 0; row < ROWS; row++) {
      bytes.putInt(1).putInt(nearest.applyAsInt(row));
    }
    return Files.write(folder.resolve("truth.ivecs"), bytes.array());
  }

  private Run search(Object input, Object output, Object... more) {
    return octex(
        ArrayUtils.insert(
            0, more, "search", "--index", index, "--queries", input, "--output", output));
  }

  private Run bench(Object output, Object... more) {
    return octex(
        ArrayUtils.insert(
            0,
            more,
            "bench",
            "--index",
            index,
            "--queries",
            queries,
            "--k",
            1,
            "--output",
            output));
  }
}

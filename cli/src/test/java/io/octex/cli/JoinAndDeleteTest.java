package io.octex.cli;

import static io.octex.cli.Run.octex;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.builder.spark.Sessions;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.EngineChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class JoinAndDeleteTest {
  @TempDir static Path shared;
  private static String input;

  @TempDir Path folder;
  private Path index;

  @BeforeAll
  static void buildIndex() throws IOException {
    input = Vectors.writeFbin(shared.resolve("base.fbin"), Vectors.embeddings(40, 4, 1));
    build(shared.resolve("index")).succeeded();
  }

  @BeforeEach
  void copyIndex() throws IOException {
    index = folder.resolve("index");
    FileUtils.copyDirectory(shared.resolve("index").toFile(), index.toFile());
  }

  @Test
  void joinWritesWhatSearchWrites() throws IOException {
    Path searched = folder.resolve("searched.parquet");
    Path joined = folder.resolve("my hits");
    delete("--ids", ids("3\n4\n")).succeeded();

    octex("search", "--index", index, "--queries", input, "--output", searched).succeeded();
    Run join = join(input, joined, "--shard-groups", 2, "--json").succeeded();

    assertThat(join.json().get("queries").asInt()).isEqualTo(40);
    assertThat(join.json().get("shardGroups").asInt()).isEqualTo(2);
    try (SparkSession spark = Sessions.start("reader", EngineChoice.CPU, false)) {
      Dataset<Row> expected = spark.read().parquet(searched.toString());
      Dataset<Row> found = spark.read().parquet(joined.toString());
      assertThat(found.schema().catalogString()).isEqualTo(expected.schema().catalogString());
      assertThat(found.collectAsList()).hasSize(40).isEqualTo(expected.collectAsList());
    }
  }

  @Test
  void anIndexOfPositionsTakesNoUpsert() {
    octex("upsert", "--index", index, "--input", input).failed(2, "ids are row positions");
  }

  /** Not even root can create a file in /proc. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void anUnwritableOutputIsNamed() {
    octex("search", "--index", index, "--queries", input, "--output", "/proc/hits.jsonl")
        .failed(1, "cannot write to /proc/hits.jsonl", "permissions");
    octex("bench", "--index", index, "--queries", input, "--output", "/proc/bench")
        .failed(1, "cannot write to /proc/bench", "permissions");
  }

  @Test
  void aBadQueryGetsOneLineAndStatusTwo() throws IOException {
    float[][] queries = {{1, 2, 3, 4}, {1, Float.NaN, 3, 4}};
    Path output = folder.resolve("never");

    join(Vectors.writeFbin(folder.resolve("bad.fbin"), queries), output)
        .failed(2, "bad.fbin", "id 1", "NaN");
    join(input, output, "--table", "users").failed(2, "either --queries or --table");
    join(input, index.resolve("hits")).failed(2, "lies on or in --index");
    join(input, Path.of("-")).failed(2, "a join writes a folder");
    join(input, output, "--k", 0).failed(2, "k must be");

    assertThat(output).doesNotExist();
  }

  @Test
  void deletesAreListedCountedUndoneAndCleared() throws IOException {
    String name = delete("--ids", ids("3\n4\n"), "--json").succeeded().json().get("name").asText();
    delete("--ids", ids("4\n39\n")).succeeded();
    assertThat(delete("--ids", ids("\n")).succeeded().out()).contains("nothing");

    assertThat(delete("--list").succeeded().out()).contains(name + ", 2 position(s)");
    assertThat(octex("inspect", "--index", index).out()).containsPattern("deletes +2;");
    assertThat(build(index).succeeded().json().get("hiddenRows").asInt()).isEqualTo(3);

    delete("--undo", name).succeeded();
    delete("--undo", name).failed(2, "no delete", name);
    assertThat(delete("--clear", "--json").succeeded().json().get("undone")).hasSize(1);
    assertThat(delete("--list", "--json").succeeded().json().get("deletes")).isEmpty();
  }

  @Test
  void aDoubtfulDeleteIsRefused() throws IOException {
    delete("--ids", ids("3\n40\n")).failed(2, "position", "0 and 39, not 40");
    delete("--ids", ids("3\nfour\n")).failed(2, "line 2");
    delete("--list", "--clear").failed(2, "one of");
    octex("delete", "--index", folder.resolve("nowhere"), "--clear").failed(2, "no index at");

    assertThat(index.resolve("deletes")).doesNotExist();
  }

  @Test
  void aDamagedDeleteIsNamedAndCanBeUndone() throws IOException {
    String name = delete("--ids", ids("3\n"), "--json").json().get("name").asText();
    Path file = index.resolve("deletes/" + name + ".arrow");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
    String build = octex("inspect", "--index", index, "--json").json().get("build").asText();

    octex("verify", "--index", index).failed(1, name, "corrupt");
    octex("promote", "--index", index, "--build", build).failed(1, name, "corrupt");
    octex("search", "--index", index, "--queries", input, "--output", folder.resolve("hits"))
        .failed(1, name, "corrupt");
    delete("--list").failed(1, name, "corrupt");

    delete("--undo", name).succeeded();
    octex("verify", "--index", index).succeeded();
  }

  private Path ids(String lines) throws IOException {
    return Files.writeString(folder.resolve("ids.txt"), lines);
  }

  private Run delete(Object... more) {
    return octex(ArrayUtils.insert(0, more, "delete", "--index", index));
  }

  private Run join(String queries, Path output, Object... more) {
    return octex(
        ArrayUtils.insert(
            0, more, "join", "--index", index, "--queries", queries, "--output", output));
  }

  private static Run build(Path index) {
    return octex(
        "build",
        "--input",
        input,
        "--index",
        index,
        "--shards",
        2,
        "--copies",
        1,
        "--passes",
        0,
        "--json");
  }
}

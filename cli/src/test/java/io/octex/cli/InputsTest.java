package io.octex.cli;

import static io.octex.cli.Run.octex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.files.Split;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code build} and {@code plan} make of their input. */
class InputsTest {
  @TempDir Path folder;

  @Test
  void planAndBuildNameTheColumnsThatTheyTook() throws IOException {
    Path rows =
        Files.writeString(
            folder.resolve("rows.jsonl"), "{\"_id\": 7, \"doc\": {\"embedding\": [0.5, 2]}}");

    assertThat(octex("plan", "--input", rows).succeeded().out())
        .contains("vectors from 'doc.embedding', ids from '_id'");
    JsonNode summary =
        octex("build", "--input", rows, "--index", folder.resolve("index"), "--json")
            .succeeded()
            .json();
    assertThat(summary.get("vectorColumn").asText()).isEqualTo("doc.embedding");
    assertThat(summary.get("idColumn").asText()).isEqualTo("_id");
    assertThat(octex("plan", "--input", matrix(folder)).succeeded().out())
        .contains("a bare matrix, row positions as ids");
  }

  @Test
  void anIndexInsideItsInputIsRefusedWhereItWouldBeRead() throws IOException {
    Path data = folder.resolve("data");
    matrix(data);
    Path index = data.resolve("nightly/index");
    String cause = index + ": this index lies inside the input";
    octex("build", "--input", data, "--index", index).failed(2, cause);
    assertThat(index).doesNotExist();

    octex("build", "--input", data, "--index", data.resolve("_index")).succeeded();
    octex("build", "--input", data + "/**/*.fbin", "--index", index).succeeded();
    octex("plan", "--input", data + "/**/*.fbin").succeeded();
    octex("plan", "--input", data + "/{*,*/*/*}.fbin").succeeded();
    octex("plan", "--input", data).failed(2, cause);
    octex("plan", "--input", data + "/*").failed(2, cause);
    octex("plan", "--input", data + "/**").failed(2, cause);
  }

  static List<Path> fixtures() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../vector-files/src/test/fixtures/same"))) {
      return files.sorted().toList();
    }
  }

  /** The readers' own tests run on Spark's libraries, and this module has the launcher's. */
  @ParameterizedTest
  @MethodSource("fixtures")
  void theLaunchersLibrariesReadEveryFormat(Path file) throws IOException {
    Configuration hadoop = new Configuration();
    List<Float> values = new ArrayList<>();
    for (Split split : VectorFiles.open(file.toString(), Columns.AUTOMATIC, hadoop).splits()) {
      split.forEachBlock(
          hadoop,
          block -> {
            for (float value : block.values()) {
              values.add(value);
            }
          });
    }
    assertThat(values).isEqualTo(Stream.iterate(200f, value -> value + 1).limit(15).toList());
  }

  private static String matrix(Path folder) throws IOException {
    return Vectors.writeFbin(folder.resolve("base.fbin"), Vectors.embeddings(20, 4, 1));
  }
}

package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.lattice.engine.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Indexes of format version 1, which every release must open. Never change or regenerate these
 * files. Each query's hits are of exact search, which must stay the same, and at a recall that
 * walks, which may only get better.
 */
class FrozenFormatTest {
  private static final Path FROZEN = Path.of("src/test/resources/format-1");
  private static final OpenOptions OPTIONS = OpenOptions.defaults().withAudits(false);

  @ParameterizedTest
  @ValueSource(strings = {"l2-bytes", "cosine-floats", "ip-halves"})
  void givesTheSameExactHitsAndNoWorseOthers(String name) throws IOException {
    ObjectMapper json = new ObjectMapper();
    try (OctexIndex index = OctexIndex.open(FROZEN.resolve(name).toString(), OPTIONS)) {
      Manifest manifest = Version.live(new Indexes(FROZEN.resolve(name)).storage()).calibrated();
      assertThat(manifest.searchesExactly()).isFalse();
      List<String> lines = Files.readAllLines(FROZEN.resolve(name + ".jsonl"));
      assertThat(lines).isNotEmpty();
      for (String line : lines) {
        JsonNode expected = json.readTree(line);
        float[][] query = {json.treeToValue(expected.get("query"), float[].class)};
        double recall = expected.get("recall").asDouble();
        String[] hits = json.treeToValue(expected.get("hits"), String[].class);
        Answer answer = index.search(query, SearchOptions.k(10).withRecall(recall));

        if (recall == 1) {
          assertThat(Indexes.hits(answer)).containsExactly(hits);
        }
        for (int rank = 0; rank < hits.length; rank++) {
          double then = Double.parseDouble(hits[rank].substring(hits[rank].lastIndexOf(' ')));
          assertThat(manifest.metric().isWithin(answer.hits().distance(0, rank), then))
              .as("%s against %s", Indexes.hits(answer), hits[rank])
              .isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"l2-bytes", "cosine-floats", "ip-halves"})
  void isSoundAndGetsTheMargin(String name) throws IOException {
    Version version = Version.live(new Indexes(FROZEN.resolve(name)).storage());
    Effort effort = version.calibrated().calibration().effort(0.99, 10);

    assertThat(version.faults()).isEmpty();
    assertThat(effort.slack()).isGreaterThan(0.13f);
    assertThat(effort.rerankSlack()).isGreaterThan(0.08f);
  }
}

package io.octex.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.testing.Vectors;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.Upsert;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares many separate upserts with one of the same size. It is no test, and runs only by name.
 */
class UpsertsBenchmark {
  private static final int ROWS = Integer.getInteger("octex.upserts", 10_000);
  private static final int DIMENSION = 128;
  private static final int ROUNDS = 31;
  private static final float[][] VECTORS = Vectors.embeddings(ROWS + ROUNDS, DIMENSION, 2);

  private interface Work {
    void run(String location, OctexIndex index, int round) throws IOException;
  }

  @Test
  void run(@TempDir Path folder) throws IOException {
    float[][] base = Vectors.embeddings(2_000, DIMENSION, 1);
    Path input =
        Files.write(
            folder.resolve("base.jsonl"),
            IntStream.range(0, base.length)
                .mapToObj(
                    id -> "{\"id\": " + id + ", \"vector\": " + Arrays.toString(base[id]) + "}")
                .toList());
    String one = folder.resolve("one").toString();
    String many = folder.resolve("many").toString();
    Run.octex("build", "--input", input, "--index", one, "--engine", "cpu").succeeded();
    FileUtils.copyDirectory(new File(one), new File(many));
    updater(one).upsert(rows(0, ROWS));
    IndexUpdater separately = updater(many);
    for (int row = 0; row < ROWS; row++) {
      separately.upsert(rows(row, row + 1));
    }

    try (OctexIndex first = open(one);
        OctexIndex second = open(many)) {
      Map<String, OctexIndex> both = new LinkedHashMap<>(Map.of(one, first));
      both.put(many, second);
      System.out.printf(
          "entries: %d after one, %d after many%n",
          first.status().pending().entries(), second.status().pending().entries());
      Work nothing = (location, index, round) -> {};
      Work refresh = (location, index, round) -> assertThat(index.refresh().failure()).isNull();
      time("open", both, nothing, (location, index, round) -> open(location).close());
      time("idle refresh", both, nothing, refresh);
      time(
          "100 queries",
          both,
          nothing,
          (location, index, round) -> index.search(Arrays.copyOf(base, 100), 10));
      time(
          "refresh after one more",
          both,
          (location, index, round) ->
              updater(location).upsert(rows(ROWS + round, ROWS + round + 1)),
          refresh);
    }
  }

  /** The two take turns, so that a busy host slows both alike. */
  private static void time(String what, Map<String, OctexIndex> indexes, Work before, Work timed)
      throws IOException {
    Map<String, List<Double>> millis = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<String, OctexIndex> each : indexes.entrySet()) {
        before.run(each.getKey(), each.getValue(), round);
        long start = System.nanoTime();
        timed.run(each.getKey(), each.getValue(), round);
        millis
            .computeIfAbsent(each.getKey(), key -> new ArrayList<>())
            .add((System.nanoTime() - start) / 1e6);
      }
    }
    System.out.printf(
        "%s: median %.1f ms after one, %.1f ms after many%n",
        Stream.concat(
                Stream.of(what),
                millis.values().stream().map(all -> all.stream().sorted().toList().get(ROUNDS / 2)))
            .toArray());
  }

  private static Upsert rows(int first, int end) {
    return Upsert.of(
        LongStream.range(first, end).map(row -> 1_000 + row).toArray(),
        Arrays.copyOfRange(VECTORS, first, end));
  }

  private static IndexUpdater updater(String index) throws IOException {
    return new IndexUpdater(index, FailingFileSystem.hadoop());
  }

  private static OctexIndex open(String index) throws IOException {
    return OctexIndex.open(
        index, OpenOptions.defaults().withThreads(1).withAudits(false).withRefresh(Duration.ZERO));
  }
}

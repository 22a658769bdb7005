package io.octex.lattice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.FamilyData;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NeighborPassesTest {
  private final Engine engine = new CpuEngine(2);

  @Test
  void ordinaryRowsGetNoFarEdgesAndNeedNoFullVectors() {
    float[][] rows = Vectors.embeddings(4000, 64, 1);
    Model model = Shards.fit(rows, Metric.L2, Tuning.AUTOMATIC);
    Shard shard = Shards.withLists(engine, model, Shards.part(model, rows));
    Shard plain = Shards.withLists(engine, model, Shards.part(model, rows));
    AtomicBoolean loaded = new AtomicBoolean();

    NeighborPasses.run(shard, () -> loaded.set(true));
    NeighborPasses.runPasses(plain);

    assertThat(loaded).isFalse();
    assertThat(Shards.neighbors(shard)).isEqualTo(Shards.neighbors(plain));
  }

  @Test
  void aFamilyLargerThanANeighborRowDoesNotFillIt() {
    float[][] rows = FamilyData.LARGE_FAMILIES.make(4800).base();
    Model model = Shards.fit(rows, Metric.L2, Tuning.AUTOMATIC);
    Part part = Shards.part(model, rows);
    int length = model.settings().rowLength();

    int[] neighbors = Shards.neighbors(Shards.complete(engine, model, part));

    double families =
        IntStream.range(0, part.rows())
            .mapToLong(
                row ->
                    Arrays.stream(neighbors, row * length, (row + 1) * length)
                        .mapToLong(entry -> part.ids().number(entry) / 120)
                        .distinct()
                        .count())
            .average()
            .orElseThrow();
    assertThat(families).isGreaterThan(6);
  }

  @Test
  void fullVectorsFindTheirWayWhereAllSketchesAreAlike() {
    float[][] cluster = Vectors.map(Vectors.embeddings(2100, 32, 2), x -> 1e-4 * x);
    float[][] rows = Vectors.concat(Vectors.embeddings(2000, 32, 1), Arrays.copyOf(cluster, 2000));
    Model model = Shards.fit(rows, Metric.L2, Tuning.AUTOMATIC);
    Effort bySketches = new Effort(0, 16, 8, 60, 10, 0.2f, 64, 64, 0, false);

    try (Batch batch = Shards.complete(engine, model, Shards.part(model, rows)).newBatch(100)) {
      batch.load(List.of(Arrays.copyOfRange(cluster, 2000, 2100)), Batch.OwnRow.FOUND);
      long[] exact = Shards.toArray(batch.search(Effort.EXACT, 10));

      assertThat(found(batch, bySketches, exact)).isLessThan(0.2);
      assertThat(found(batch, bySketches.onFullVectors(), exact)).isGreaterThan(0.99);
    }
  }

  private static double found(Batch batch, Effort effort, long[] exact) {
    Set<Long> hits =
        Arrays.stream(Shards.toArray(batch.search(effort, 10))).boxed().collect(Collectors.toSet());
    return (double) Arrays.stream(exact).filter(hits::contains).count() / exact.length;
  }
}

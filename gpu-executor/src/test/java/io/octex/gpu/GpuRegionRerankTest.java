package io.octex.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Batch.OwnRow;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.NeighborPasses;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(NeedsGpu.class)
class GpuRegionRerankTest {
  private static final List<Effort> EFFORTS =
      List.of(
          new Effort(0, 16, 8, 30, 10, 0.15f, 65, 10, 0.1f, false),
          new Effort(16, 16, 9, 1500, 1100),
          new Effort(0, 16, 8, 30, 10, 0.15f, 65, 10, 0.1f, false),
          new Effort(16, 8, 30, 32, 32));

  @ParameterizedTest
  @EnumSource(Metric.class)
  void givesTheHitsOfTheCpuEngine(Metric metric) {
    float[][] vectors = Vectors.embeddings(2000, 77, 1);
    Model model = Shards.fit(vectors, metric, Tuning.AUTOMATIC);
    Part part = Shards.part(model, Arrays.copyOf(vectors, 1980));
    List<float[]> queries = List.of(Arrays.copyOfRange(vectors, 1970, 2000));
    try (Engine cpu = new CpuEngine(2);
        GpuEngine gpu = new GpuEngine(0, false, 30_000, Integer.MAX_VALUE);
        Shard cpuShard = Shards.complete(cpu, model, part);
        GpuShard gpuShard = (GpuShard) gpu.newShard(model, part.rows(), VectorPlace.HOST)) {
      Shards.put(part, gpuShard, 0);
      for (int grid = 0; grid < model.copies().grids(); grid++) {
        Shards.putLists(gpuShard, grid, Shards.buildLists(gpuShard, grid, 1000));
      }
      NeighborPasses.run(gpuShard, () -> {});
      assertThat(new RegionRerank(gpuShard.stream(), gpuShard).isWorthwhile()).isTrue();

      try (Batch expected = cpuShard.newBatch(queries.size());
          Batch actual = gpuShard.newBatch(queries.size())) {
        expected.load(queries, OwnRow.FOUND);
        actual.load(queries, OwnRow.FOUND);
        for (Effort effort : EFFORTS) {
          long[] hits = Shards.toArray(expected.search(effort, effort.rerank()));
          for (String way : List.of("launched", "as a graph")) {
            assertThat(Shards.toArray(actual.search(effort, effort.rerank())))
                .as("%s, %s", effort, way)
                .isEqualTo(hits);
          }
        }
      }
    }
  }
}

package io.octex.lattice.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Part;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.VectorFormat;
import io.octex.lattice.testing.HardData;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A few queries are held against bounds, and many against tiles. Both must give the same bits. */
class CpuExactScanTest {
  @ParameterizedTest
  @EnumSource(HardData.class)
  void aQueryGetsTheSameHitsAloneAsAmongMany(HardData kind) {
    HardData.Case data = kind.make(2000);
    compare(data.base(), Arrays.copyOf(data.queries(), 16), kind.metric, ElementType.FLOAT32);
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void thatHoldsForAnyTypeAndDimension(ElementType type) {
    for (int dimension : new int[] {3, 16, 33, 64, 100}) {
      for (Metric metric : List.of(Metric.L2, Metric.IP)) {
        float[][] rows = Vectors.bytes(600, dimension, 1);
        float[][] queries = Vectors.map(Vectors.bytes(16, dimension, 2), x -> x - 100.5);
        compare(
            type == ElementType.UINT8 ? rows : Vectors.map(rows, x -> x - 128),
            queries,
            metric,
            type);
      }
    }
  }

  private static void compare(float[][] rows, float[][] queries, Metric metric, ElementType type) {
    Model fitted =
        Shards.fit(
            Arrays.copyOf(rows, 40),
            metric,
            new Tuning(64, 8, 1, List.of(8.0), null, 1, 8, null, List.of(0)));
    VectorFormat like = fitted.format();
    VectorFormat format =
        type == ElementType.FLOAT32
            ? new VectorFormat(metric, type, like.origin(), like.exponent())
            : new VectorFormat(metric, type, new float[like.dimension()], 0);
    Model model = new Model(fitted.settings(), format, fitted.sketcher(), fitted.copies());
    Part part = Shards.part(model, rows);
    Shard shard = new CpuEngine(2).newShard(model, part.rows());
    Shards.put(part, shard, 0);
    try (Batch batch = shard.newBatch(queries.length)) {
      batch.load(List.of(queries), Batch.OwnRow.FOUND);
      long[] together = Shards.toArray(batch.search(Effort.EXACT, 10));
      for (int query = 0; query < queries.length; query++) {
        batch.load(Collections.singletonList(queries[query]), Batch.OwnRow.FOUND);
        assertThat(Shards.toArray(batch.search(Effort.EXACT, 10)))
            .as("%s of %d dimensions", metric, format.dimension())
            .isEqualTo(Arrays.copyOfRange(together, 10 * query, 10 * query + 10));
      }
    }
  }
}

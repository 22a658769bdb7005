package io.octex.runtime.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.VectorFormat;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryCheckTest {
  private static final VectorFormat FORMAT =
      new VectorFormat(Metric.L2, ElementType.FLOAT32, new float[2], 0);

  private final List<Integer> fetched = new ArrayList<>();

  @Test
  void fetchesFromAGpuOnlyTheFirstQueryAndThoseInDoubt() {
    QueryCheck.run(onGpu(1, 2, 0, Float.MIN_VALUE, 0x1p56f), 0, 5, FORMAT);

    assertThat(fetched).containsExactly(0, 2, 4);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE, 0x1p57f})
  void refusesABadQueryOnAGpu(float value) {
    assertThatThrownBy(() -> QueryCheck.run(onGpu(1, 2, value), 0, 3, FORMAT))
        .hasMessageStartingWith("query 2: ");
  }

  /** Each query has one of the values twice. */
  private QueryVectors onGpu(float... values) {
    return new QueryVectors() {
      @Override
      public int count() {
        return values.length;
      }

      @Override
      public long gpuAddress(int query) {
        return 8L * (query + 1);
      }

      @Override
      public double length(int query) {
        return Lengths.of(new float[] {values[query], values[query]}, 0, 2);
      }

      @Override
      public float[] get(int query, float[] scratch) {
        fetched.add(query);
        return new float[] {values[query], values[query]};
      }

      @Override
      public void appendTo(FloatBuffer target, int query) {
        target.put(get(query, new float[0]));
      }
    };
  }
}

package io.octex.builder.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.model.Matrices;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelChangeTest {
  private static final int DIMENSION = 48;

  @ParameterizedTest
  @ValueSource(ints = {50, 256})
  void onlyAnotherModelIsTakenForOne(int rows) {
    for (int seed = 0; seed < 5; seed++) {
      Random random = new Random(seed);
      float[][] live = Vectors.embeddings(rows, DIMENSION, seed);
      float[][] others = Vectors.embeddings(rows, DIMENSION, seed + 100);
      float[][] noisy = Vectors.map(live, x -> x * (1 + 0.1 * random.nextGaussian()));
      float[][] mostlyEdited = others.clone();
      System.arraycopy(noisy, 0, mostlyEdited, 0, rows / 5);
      float[][] turned =
          Matrices.multiply(
              live, Matrices.orthonormalize(Matrices.gaussian(DIMENSION, DIMENSION, random)));

      for (boolean positional : List.of(false, true)) {
        assertThat(withSameIds(live, noisy, positional)).isEmpty();
        assertThat(withSameIds(live, mostlyEdited, positional)).isEmpty();
        assertThat(withSameIds(live, turned, positional)).isPresent();
      }
      assertThat(withSameIds(live, others, true)).as("reordered positions").isEmpty();
      assertThat(withSameIds(live, others, false)).as("vectors under wrong ids").isPresent();
      assertThat(withNewIds(live, others)).isEmpty();
      assertThat(withNewIds(live, turned)).isPresent();
    }
  }

  private static Optional<String> withSameIds(float[][] live, float[][] input, boolean positional) {
    Map<Integer, float[]> sameIds = new HashMap<>();
    Arrays.stream(input).forEach(vector -> sameIds.put(sameIds.size(), vector));
    return new ModelChange(List.of(live), sameIds, List.of(input), positional).evidence();
  }

  private static Optional<String> withNewIds(float[][] live, float[][] input) {
    return new ModelChange(List.of(live), Map.of(), List.of(input), false).evidence();
  }
}

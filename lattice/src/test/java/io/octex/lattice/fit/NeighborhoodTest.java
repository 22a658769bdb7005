package io.octex.lattice.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NeighborhoodTest {
  @Test
  void findsTheNearestInAllTilesAndBreaksTiesByPlace() {
    // Small whole numbers give exact distances, many of them equal.
    Random random = new Random(1);
    float[][] sample = new float[1100][];
    Arrays.setAll(
        sample, row -> new float[] {random.nextInt(9), random.nextInt(9), random.nextInt(9)});

    List<Neighborhood> neighborhoods = Neighborhood.of(sample, sample.length);

    assertThat(neighborhoods).hasSize(384);
    for (Neighborhood each : neighborhoods) {
      int[] nearest =
          IntStream.range(0, sample.length)
              .filter(row -> row != each.probe())
              .boxed()
              .sorted(
                  Comparator.comparingDouble(
                      row -> Inliers.distance(sample[row], sample[each.probe()])))
              .limit(128)
              .mapToInt(row -> row)
              .toArray();
      assertThat(each.neighbors()).isEqualTo(nearest);
    }
  }
}

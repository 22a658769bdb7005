package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReservoirTest {
  private final Reservoir<Integer> reservoir = new Reservoir<>(50, new Random(1));

  @Test
  void keepsAllOfAFewItems() {
    reservoir.offer(3, item -> item);

    assertThat(reservoir.drain()).containsExactly(0, 1, 2);
    assertThat(reservoir.drain()).isEmpty();
  }

  @Test
  void anItemsChanceDependsNeitherOnItsPlaceNorOnTheSizeOfItsRequest() {
    int[] taken = new int[4];
    for (int round = 0; round < 200; round++) {
      reservoir.offer(2000, item -> item / 1000);
      for (int request = 0; request < 2000; request++) {
        int quarter = 2 + request / 1000;
        reservoir.offer(1, item -> quarter);
      }
      reservoir.drain().forEach(quarter -> taken[quarter]++);
    }

    assertThat(Arrays.stream(taken).boxed())
        .allSatisfy(count -> assertThat(count).isBetween(2350, 2650));
  }
}

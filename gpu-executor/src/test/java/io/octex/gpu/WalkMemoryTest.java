package io.octex.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.engine.Effort;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WalkMemoryTest {
  @ParameterizedTest
  @CsvSource({
    "128, true, 99000, 11",
    "160, true, 99000, 10",
    "320, true, 99000, 10",
    "448, true, 99000, 11",
    "160, false, 99000, 11",
    "160, false, 20000, 10"
  })
  void theVisitedSetIsHalvedOnlyToSpareTheCacheOrToFit(
      int pool, boolean cheapRows, int mostBytes, int bits) {
    Effort effort = new Effort(4, 16, 40, pool, 16);

    WalkMemory memory = WalkMemory.of(effort, 10, 512, mostBytes, cheapRows);

    assertThat(memory.visitedBits()).isEqualTo(bits);
    assertThat(memory.bytes()).isLessThanOrEqualTo(mostBytes);
  }
}

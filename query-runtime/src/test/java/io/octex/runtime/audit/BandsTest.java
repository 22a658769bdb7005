package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BandsTest {
  @Test
  void aQueryIsExpectedToMissWhatTheAuditedOnesWithItsSignDid() {
    double[] signs = IntStream.range(0, 1024).asDoubleStream().toArray();
    double[] missed = Arrays.stream(signs).map(each -> each < 896 ? 0 : 0.06).toArray();

    Bands bands = new Bands(signs, missed, 0.99);

    assertThat(bands.misses(-5)).isZero();
    assertThat(bands.misses(800)).isZero();
    assertThat(bands.misses(900)).isCloseTo(6, within(1e-6));
    assertThat(bands.misses(1024)).isEqualTo(50);
  }

  @Test
  void theAuditedQueriesThemselvesNeverRunUpADebt() {
    Random random = new Random(1);
    double[] signs = random.ints(500, 0, 7).asDoubleStream().toArray();
    double[] missed = random.doubles(500, 0, 0.3).toArray();

    Bands bands = new Bands(signs, missed, 0.99);

    assertThat(Arrays.stream(signs).map(bands::misses).average().orElseThrow())
        .isCloseTo(1, within(1e-6));
    assertThat(Arrays.stream(signs).map(bands::band).average().orElseThrow()).isBetween(0.4, 1.0);
  }
}

package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RestsTest {
  private static final long AUDIT = Duration.ofMillis(50).toNanos();
  private static final long FIT = Duration.ofSeconds(3).toNanos();

  @Test
  void auditsGoOnAfterAFitAndBothTakeAThirtiethOfTheTime() {
    Rests rests = new Rests();
    long worked = 0;
    long rested = 0;
    int fits = 0;
    for (int round = 0; round < 10_000; round++) {
      long fit = rests.allowFits() ? FIT : 0;
      long rest = rests.after(AUDIT, fit);
      assertThat(rest).isLessThanOrEqualTo(64 * AUDIT);
      fits += fit > 0 ? 1 : 0;
      worked += AUDIT + fit;
      rested += rest;
    }

    assertThat(fits).isGreaterThan(100);
    assertThat((double) worked / (worked + rested)).isBetween(0.029, 0.032);
  }
}

package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AuditorTest {
  private final AtomicLong clock = new AtomicLong();

  @Test
  void aRoundTakesUnderATwentiethOfTheTimeEvenIfItFails() {
    Duration round = Duration.ofSeconds(3);
    Auditor auditor =
        new Auditor(
            () -> {
              if (clock.addAndGet(round.toNanos()) > round.toNanos()) {
                throw new OutOfMemoryError();
              }
              return 7;
            });

    assertThat(auditor.runRound(clock::get)).isGreaterThan(round.multipliedBy(19));
    assertThat(auditor.runRound(clock::get)).isGreaterThan(round.multipliedBy(19));
    assertThat(auditor.status(List.of()))
        .isEqualTo(new Status.Auditing(List.of(), 7, round.multipliedBy(2), 1));
  }
}

package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AuditThreadTest {
  private final AtomicLong clock = new AtomicLong();

  @Test
  void aRoundTakesUnderATwentiethOfTheTimeEvenIfItFails() {
    Duration round = Duration.ofSeconds(3);
    AuditThread auditor =
        new AuditThread(
            () -> {
              if (clock.addAndGet(round.toNanos()) > round.toNanos()) {
                throw new OutOfMemoryError();
              }
              return 7;
            });

    assertThat(auditor.runRound(clock::get)).isGreaterThan(round.multipliedBy(19));
    assertThat(auditor.runRound(clock::get)).isGreaterThan(round.multipliedBy(19));
    assertThat(auditor.queries()).isEqualTo(7);
    assertThat(auditor.time()).isEqualTo(round.multipliedBy(2));
    assertThat(auditor.failures()).isOne();
  }
}

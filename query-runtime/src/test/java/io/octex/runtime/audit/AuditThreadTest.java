package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AuditThreadTest {
  @Test
  void aFailureIsCountedAndNotThrown() {
    AuditThread thread = new AuditThread();

    assertThat(thread.attempt(7, () -> "done")).contains("done");
    assertThat(
            thread.attempt(
                5,
                () -> {
                  throw new OutOfMemoryError();
                }))
        .isEmpty();
    assertThat(thread.queries()).isEqualTo(7);
    assertThat(thread.failures()).isOne();
  }
}

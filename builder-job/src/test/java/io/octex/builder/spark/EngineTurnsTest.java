package io.octex.builder.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class EngineTurnsTest {
  private static final Duration LONG = Duration.ofHours(1);

  private final EngineCache turns = new EngineCache();
  private final List<String> events = new CopyOnWriteArrayList<>();

  @Test
  void whatLingersIsUsedAgainUntilAnotherNeedsTheEngine() throws IOException {
    take("a", LONG).close();
    take("a", LONG).close();
    take("b", Duration.ZERO).close();
    assertThat(events).containsExactly("open a", "close a", "open b", "close b");
  }

  @Test
  void whatLingersIsClosedInTheEnd() throws Exception {
    CountDownLatch closed = new CountDownLatch(1);
    turns.<Closeable>take("a", () -> closed::countDown, Duration.ofMillis(1)).close();
    assertThat(closed.await(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void othersShareATurnOrWaitForItsEnd() throws Exception {
    EngineCache.Turn<Closeable> first = take("a", LONG);
    FutureTask<Void> sharing = use("a");
    new Thread(sharing).start();
    sharing.get();

    FutureTask<Void> waiting = use("b");
    Thread waiter = new Thread(waiting);
    waiter.start();
    while (waiter.isAlive() && waiter.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    assertThat(events).containsExactly("open a");
    first.close();
    waiting.get();
    assertThat(events).containsExactly("open a", "close a", "open b");
  }

  @Test
  void aTaskNeverWaitsForItself() throws IOException {
    try (EngineCache.Turn<Closeable> outer = take("a", LONG);
        EngineCache.Turn<Closeable> inner = take("b", LONG)) {
      assertThat(outer.value()).isNotEqualTo(inner.value());
      assertThat(events).containsExactly("open a", "open b");
    }
    assertThat(turns.isHeld()).isFalse();
  }

  @Test
  void aFailedOpeningFreesTheEngine() throws IOException {
    assertThatThrownBy(
            () ->
                turns.take(
                    "a",
                    () -> {
                      throw new IOException("no room");
                    },
                    LONG))
        .hasMessage("no room");
    assertThat(turns.isHeld()).isFalse();
    take("a", LONG).close();
    assertThat(events).containsExactly("open a");
  }

  private FutureTask<Void> use(String key) {
    return new FutureTask<>(
        () -> {
          take(key, LONG).close();
          return null;
        });
  }

  private EngineCache.Turn<Closeable> take(String key, Duration linger) throws IOException {
    return turns.take(
        key,
        () -> {
          events.add("open " + key);
          return () -> events.add("close " + key);
        },
        linger);
  }
}

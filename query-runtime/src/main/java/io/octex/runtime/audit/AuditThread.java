package io.octex.runtime.audit;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Runs rounds of audits in the background, with rests between them that bound their cost. */
public final class AuditThread implements AutoCloseable {
  /**
   * A rest is this many times as long as the round before it, which leaves audits 4% of the time.
   */
  private static final int REST = 24;

  private static final Duration LEAST_REST = Duration.ofMillis(100);

  private final IntSupplier round;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicLong queries = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();

  /** A round returns how many queries it audited. */
  public AuditThread(IntSupplier round) {
    this.round = round;
  }

  public void start() {
    Thread thread = new Thread(this::run, "octex-audit");
    thread.setDaemon(true);
    thread.start();
  }

  /** How many queries the rounds have audited. */
  public long queries() {
    return queries.get();
  }

  /** How long the rounds have taken. */
  public Duration time() {
    return Duration.ofNanos(nanos.get());
  }

  public long failures() {
    return failures.get();
  }

  /** Starts no more rounds. */
  @Override
  public void close() {
    closed.countDown();
  }

  /**
   * Runs one round, and returns how long to rest. A failure is counted, and the next round may
   * work.
   */
  Duration runRound(LongSupplier clock) {
    long start = clock.getAsLong();
    try {
      queries.addAndGet(round.getAsInt());
    } catch (RuntimeException | Error e) {
      failures.incrementAndGet();
    }
    long spent = clock.getAsLong() - start;
    nanos.addAndGet(spent);
    return Duration.ofNanos(Math.max(LEAST_REST.toNanos(), REST * spent));
  }

  private void run() {
    try {
      for (Duration rest = LEAST_REST; !closed.await(rest.toNanos(), TimeUnit.NANOSECONDS); ) {
        rest = runRound(System::nanoTime);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

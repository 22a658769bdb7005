package io.octex.runtime.audit;

import io.octex.lattice.data.Parallel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs rounds of audits in the background, with rests between them that bound their cost, and
 * counts what all of an index's learning takes.
 */
public final class AuditThread implements AutoCloseable {
  private final Semaphore wakings = new Semaphore(0);
  private final AtomicLong queries = new AtomicLong();
  private final AtomicLong nanos = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();
  private final Rests rests = new Rests();
  private volatile boolean closed;
  private volatile @Nullable Thread thread;

  /**
   * What the thread's own work has taken in this round. Waiting for another's fit earns no rest.
   */
  private long roundNanos;

  /** The part of that which went to fits. */
  private long fitNanos;

  /**
   * Runs {@code round} after each rest, and {@code catchUp} before that and whenever it is woken.
   */
  public void start(Runnable round, Runnable catchUp) {
    Thread own = Parallel.daemons("octex-audit").newThread(() -> run(round, catchUp));
    thread = own;
    own.start();
  }

  /** How many queries have been compared with exact search. */
  public long queries() {
    return queries.get();
  }

  /** How long that and the fits have taken, on whatever thread. */
  public Duration time() {
    return Duration.ofNanos(nanos.get());
  }

  public long failures() {
    return failures.get();
  }

  /** Starts no more rounds. */
  @Override
  public void close() {
    closed = true;
    wakings.release();
  }

  void wake() {
    if (wakings.availablePermits() == 0) {
      wakings.release();
    }
  }

  /**
   * Does and counts some work with so many queries. It is empty if that fails, which is no reason
   * for a search or a swap to fail.
   */
  <T> Optional<T> attempt(int count, Supplier<T> work) {
    long start = System.nanoTime();
    try {
      T result = work.get();
      queries.addAndGet(count);
      return Optional.of(result);
    } catch (CancellationException e) {
      return Optional.empty();
    } catch (RuntimeException | Error e) {
      failures.incrementAndGet();
      return Optional.empty();
    } finally {
      long spent = System.nanoTime() - start;
      nanos.addAndGet(spent);
      if (Thread.currentThread().equals(thread)) {
        roundNanos += spent;
      }
    }
  }

  /** Runs a fit that can wait, unless earlier ones are still to be paid for. */
  void whenRested(Runnable fit) {
    if (rests.allowFits()) {
      long before = roundNanos;
      fit.run();
      fitNanos += roundNanos - before;
    }
  }

  private void run(Runnable round, Runnable catchUp) {
    try {
      for (long next = System.nanoTime() + Rests.LEAST_NANOS; !closed; ) {
        boolean woken = wakings.tryAcquire(next - System.nanoTime(), TimeUnit.NANOSECONDS);
        guard(catchUp);
        if (!woken || System.nanoTime() - next >= 0) {
          roundNanos = 0;
          fitNanos = 0;
          guard(round);
          next = System.nanoTime() + rests.after(roundNanos - fitNanos, fitNanos);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A failure is counted, and the next round may work. */
  private void guard(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      failures.incrementAndGet();
    }
  }
}

package io.octex.server.state;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Tells an engine that has failed for good, as a GPU has after some CUDA errors, from one that
 * failed once, and one that hangs from one that is busy.
 *
 * <p>A client's failed or slow search only raises a suspicion, since the request may be at fault.
 * The verdict comes from trials: searches that the server makes itself, which go on after a load
 * balancer has stopped sending traffic.
 */
public final class Health {
  public static final Duration TRIAL_INTERVAL = Duration.ofSeconds(1);
  static final int TRIALS_UNTIL_UNREADY = 3;

  /** A restart loads the whole index again, so the engine first gets time to recover. */
  static final int TRIALS_UNTIL_DEAD = 30;

  /** A trial is run once searches have waited this long while the engine began no batch. */
  static final Duration STALL_UNTIL_SUSPECT = Duration.ofSeconds(5);

  /**
   * The server turns unready once a trial has waited this long while the engine began no batch. It
   * turns dead much later, since one large exact batch can take minutes.
   */
  static final Duration STALL_UNTIL_UNREADY = Duration.ofSeconds(30);

  static final Duration STALL_UNTIL_DEAD = Duration.ofMinutes(5);

  private final LongSupplier clock;
  private final Consumer<String> log;
  private final AtomicBoolean suspected = new AtomicBoolean();
  private final AtomicInteger failedTrials = new AtomicInteger();
  private volatile boolean trying;

  /** When a batch or a trial last began, or the engine last had nothing to do. */
  private volatile long progressed;

  private long batches;
  private boolean hung;

  /** The clock gives nanoseconds. */
  Health(LongSupplier clock, Consumer<String> log) {
    this.clock = clock;
    this.log = log;
    progressed = clock.getAsLong();
  }

  /** Notes how many batches the engine has begun. It never blocks, and is for one thread only. */
  void observe(long batchesBegun, boolean searchesWait) {
    if (batchesBegun != batches || !(searchesWait || trying)) {
      batches = batchesBegun;
      progressed = clock.getAsLong();
    } else if (!trying && hasStalledFor(STALL_UNTIL_SUSPECT)) {
      suspect();
    }
    if (hung != hangsFor(STALL_UNTIL_UNREADY)) {
      hung = !hung;
      log.accept(hung ? "not ready, because the engine hangs" : "the engine no longer hangs");
    }
  }

  void suspect() {
    suspected.set(true);
  }

  /** Runs the trial if the engine is under suspicion. It may block, and is for one thread only. */
  void check(Runnable trial) {
    if (!suspected.getAndSet(false)) {
      return;
    }
    progressed = clock.getAsLong();
    trying = true;
    try {
      trial.run();
      if (failedTrials.get() >= TRIALS_UNTIL_UNREADY) {
        log.accept("the engine searches again");
      }
      failedTrials.set(0);
    } catch (RuntimeException | Error e) {
      suspect();
      if (failedTrials.incrementAndGet() == TRIALS_UNTIL_UNREADY) {
        log.accept("not ready, because the engine keeps failing: " + e);
      }
    } finally {
      trying = false;
    }
  }

  public boolean isReady() {
    return failedTrials.get() < TRIALS_UNTIL_UNREADY && !hangsFor(STALL_UNTIL_UNREADY);
  }

  public boolean isLive() {
    return failedTrials.get() < TRIALS_UNTIL_DEAD && !hangsFor(STALL_UNTIL_DEAD);
  }

  private boolean hangsFor(Duration time) {
    return trying && hasStalledFor(time);
  }

  private boolean hasStalledFor(Duration time) {
    return clock.getAsLong() - progressed > time.toNanos();
  }
}

package io.octex.cli.serve;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Tells an engine that has failed for good, as a GPU has after some CUDA errors, from one that
 * failed once.
 *
 * <p>A client's failed search only raises a suspicion, since the request may be at fault. The
 * verdict comes from searches of the server's own, which go on when no traffic is sent any more.
 */
final class Health {
  static final Duration TRIAL_INTERVAL = Duration.ofSeconds(1);
  static final int TRIALS_UNTIL_UNREADY = 3;

  /** A restart loads the whole index again, so the engine first gets time to recover. */
  static final int TRIALS_UNTIL_DEAD = 30;

  private final Consumer<String> log;
  private final AtomicBoolean suspected = new AtomicBoolean();
  private final AtomicInteger failedTrials = new AtomicInteger();

  Health(Consumer<String> log) {
    this.log = log;
  }

  void suspect() {
    suspected.set(true);
  }

  /** Runs the trial if the engine is under suspicion. For one thread, which it may hold up. */
  void check(Runnable trial) {
    if (!suspected.getAndSet(false)) {
      return;
    }
    try {
      trial.run();
      if (!isReady()) {
        log.accept("the engine searches again");
      }
      failedTrials.set(0);
    } catch (RuntimeException | Error e) {
      suspect();
      if (failedTrials.incrementAndGet() == TRIALS_UNTIL_UNREADY) {
        log.accept("not ready, because the engine keeps failing: " + e);
      }
    }
  }

  boolean isReady() {
    return failedTrials.get() < TRIALS_UNTIL_UNREADY;
  }

  boolean isLive() {
    return failedTrials.get() < TRIALS_UNTIL_DEAD;
  }
}

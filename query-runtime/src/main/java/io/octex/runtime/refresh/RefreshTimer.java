package io.octex.runtime.refresh;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a refresh at an interval, or sooner on request. The interval then starts anew, so runtimes
 * that were asked at the same moment stay in step. Safe for many threads.
 */
final class RefreshTimer {
  private final ScheduledExecutorService scheduler;
  private final Duration interval;
  private final Runnable refresh;
  private Future<?> schedule;

  /** Completes after the next refresh that begins. It is null until someone asks for one. */
  private @Nullable CompletableFuture<Void> requested;

  /** The refresh must not throw. */
  RefreshTimer(ScheduledExecutorService scheduler, Duration interval, Runnable refresh) {
    this.scheduler = scheduler;
    this.interval = interval;
    this.refresh = refresh;
    synchronized (this) {
      schedule = scheduleAfter(interval.toNanos());
    }
  }

  /** Requests that come before the refresh begins share it. */
  synchronized CompletableFuture<Void> runSoon() {
    if (requested == null) {
      schedule.cancel(false);
      schedule = scheduleAfter(0);
      requested = new CompletableFuture<>();
    }
    return requested.copy();
  }

  private Future<?> scheduleAfter(long nanos) {
    return scheduler.scheduleWithFixedDelay(
        this::run, nanos, interval.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void run() {
    CompletableFuture<Void> done;
    synchronized (this) {
      done = requested;
      requested = null;
    }
    refresh.run();
    if (done != null) {
      done.complete(null);
    }
  }
}

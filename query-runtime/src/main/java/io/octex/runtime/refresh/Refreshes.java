package io.octex.runtime.refresh;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the refreshes of one kind one at a time, and tells any thread how they have gone. */
final class Refreshes {

  private final AtomicLong failures = new AtomicLong();
  private volatile List<String> reasons = List.of();
  private volatile Instant succeeded = Instant.now();
  private volatile @Nullable Long runningSince;
  private boolean stopped;

  /** The refresh adds a reason for each failure that it survives. */
  synchronized void run(Consumer<List<String>> refresh) {
    if (stopped) {
      return;
    }
    Instant began = Instant.now();
    List<String> found = new ArrayList<>();
    runningSince = System.nanoTime();
    try {
      refresh.accept(found);
    } catch (RuntimeException | Error e) {
      found.add(count(e)); // A scheduled task that throws is never run again.
    } finally {
      runningSince = null;
    }
    if (found.isEmpty()) {
      succeeded = began;
    }
    reasons = List.copyOf(found);
  }

  /** Waits for the refresh under way, and allows no more. */
  synchronized void stop() {
    stopped = true;
  }

  /** Counts a failure, and returns its reason. */
  String count(Throwable cause) {
    failures.incrementAndGet();
    return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  long failures() {
    return failures.get();
  }

  /** Why the last one failed; empty if it did not. */
  List<String> reasons() {
    return reasons;
  }

  /** When the last one that succeeded began, so all that was stored before then has been seen. */
  Instant succeeded() {
    return succeeded;
  }

  /** Whether one has been running for longer than a limit, of which zero means none. */
  boolean isOverdue(Duration limit) {
    Long since = runningSince;
    return since != null && !limit.isZero() && System.nanoTime() - since > limit.toNanos();
  }
}

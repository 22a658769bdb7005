package io.octex.runtime.refresh;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** How the refreshes of one kind have gone. One thread at a time runs them, and any may ask. */
final class RefreshHistory {
  /** Adds a reason for each failure that it survives. */
  interface Refresh {
    void run(List<String> reasons);
  }

  private final AtomicLong failures = new AtomicLong();
  private volatile List<String> reasons = List.of();
  private volatile Instant succeeded = Instant.now();
  private volatile @Nullable Long runningSince;

  void run(Refresh refresh) {
    Instant began = Instant.now();
    List<String> found = new ArrayList<>();
    runningSince = System.nanoTime();
    try {
      refresh.run(found);
    } finally {
      runningSince = null;
    }
    if (found.isEmpty()) {
      succeeded = began;
    }
    reasons = List.copyOf(found);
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

package io.octex.runtime.segment;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the users of something. It starts at one, for the creator, and stays at zero once it gets
 * there.
 */
final class ReferenceCount {
  private final AtomicInteger count = new AtomicInteger(1);
  private final CompletableFuture<Void> zero = new CompletableFuture<>();

  /** Adds a reference, unless the last one is already gone. */
  boolean retain() {
    return count.getAndUpdate(now -> now == 0 ? 0 : now + 1) > 0;
  }

  /** Drops a reference, and returns whether it was the last. */
  boolean release() {
    int before = count.getAndUpdate(now -> Math.max(0, now - 1));
    if (before == 0) {
      throw new IllegalStateException("released more often than retained");
    }
    return before == 1 && zero.complete(null);
  }

  int count() {
    return count.get();
  }

  /** Waits until the last reference is gone, even if the thread is interrupted. */
  void awaitZero() {
    zero.join();
  }
}

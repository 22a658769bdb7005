package io.octex.runtime.internal;

import java.util.concurrent.CompletableFuture;

/** Counts the searches under way, so that what they read is freed after the last of them. */
final class Holds {
  private final CompletableFuture<Void> idle = new CompletableFuture<>();
  private int held;
  private boolean retired;

  /** Takes a hold, unless it is too late. */
  synchronized boolean take() {
    held += retired ? 0 : 1;
    return !retired;
  }

  synchronized void release() {
    if (--held == 0 && retired) {
      idle.complete(null);
    }
  }

  /** Refuses new holds, and waits for the others even if the thread is interrupted. */
  void retire() {
    synchronized (this) {
      retired = true;
      if (held == 0) {
        idle.complete(null);
      }
    }
    idle.join();
  }
}

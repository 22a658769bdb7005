package io.octex.server.http;

import java.util.concurrent.RejectedExecutionException;

/**
 * Bounds the memory of the bodies and answers that are on their way. A request's first 64 KiB are
 * not counted, so clients that stall with large requests cannot shut out small ones. Safe for many
 * threads.
 */
public final class MemoryBudget {
  private static final int FREE_BYTES = 64 << 10;
  private static final int LARGEST_REQUESTS = 8;

  /** An integer id and a distance, as JSON. */
  public static final int HIT_BYTES = 48;

  private final long capacity;
  private long left;

  MemoryBudget(ServerLimits limits) {
    capacity = LARGEST_REQUESTS * (limits.requestBytes() + (long) limits.hits() * HIT_BYTES);
    left = capacity;
  }

  /** What one request holds, until it is released. */
  public final class Share {
    private long bytes;
    private boolean released;

    /** Work may outlast a request that was abandoned, and is then no longer counted. */
    public synchronized void addBytes(long more) {
      if (released) {
        return;
      }
      long drawn = beyondFree(bytes + more) - beyondFree(bytes);
      if (drawn > 0) {
        draw(drawn, beyondFree(bytes));
      }
      bytes += more;
    }

    synchronized void release() {
      released = true;
      if (bytes > FREE_BYTES) {
        giveBack(beyondFree(bytes));
      }
      bytes = 0;
    }
  }

  private synchronized void draw(long bytes, long held) {
    // Long ids or values can make one answer larger than the budget, and it must still get its
    // turn.
    boolean alone = left + held == capacity;
    if (bytes > left && !alone) {
      throw new RejectedExecutionException("too many large requests are under way");
    }
    left -= bytes;
  }

  private synchronized void giveBack(long bytes) {
    left += bytes;
  }

  private static long beyondFree(long bytes) {
    return Math.max(0, bytes - FREE_BYTES);
  }
}

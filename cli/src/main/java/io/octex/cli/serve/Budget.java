package io.octex.cli.serve;

/**
 * Bounds the memory of the bodies and answers that are on their way. A small request draws nothing,
 * so clients that stall with large ones cannot shut it out. Safe for many threads.
 */
final class Budget {
  private static final int FREE_BYTES = 64 << 10;
  private static final int LARGEST_REQUESTS = 8;

  /** An integer id and a distance, as JSON. */
  static final int HIT_BYTES = 48;

  private final long capacity;
  private long left;

  Budget(ServerLimits limits) {
    capacity = LARGEST_REQUESTS * (limits.requestBytes() + (long) limits.hits() * HIT_BYTES);
    left = capacity;
  }

  /** What one request holds, until it is released. */
  final class Share {
    private long bytes;

    void addHits(long hits) {
      addBytes(hits * HIT_BYTES);
    }

    void addBytes(long more) {
      synchronized (Budget.this) {
        long drawn = beyondFree(bytes + more) - beyondFree(bytes);
        // Long ids can make one answer larger than the budget, and it must still get its turn.
        boolean alone = left + beyondFree(bytes) == capacity;
        if (drawn > 0 && drawn > left && !alone) {
          throw Refusal.overloaded("too many large requests are under way");
        }
        left -= drawn;
        bytes += more;
      }
    }

    void release() {
      synchronized (Budget.this) {
        left += beyondFree(bytes);
        bytes = 0;
      }
    }
  }

  private static long beyondFree(long bytes) {
    return Math.max(0, bytes - FREE_BYTES);
  }
}

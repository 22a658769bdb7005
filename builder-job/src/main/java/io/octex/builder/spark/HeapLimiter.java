package io.octex.builder.spark;

import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/**
 * Lets only as many tasks hold a sample or a part at once as the process has heap for, whatever its
 * cores.
 */
public final class HeapLimiter {
  private static final int ALL_MEGABYTES = megabytes(Runtime.getRuntime().maxMemory() / 3 * 2);
  private static final Semaphore FREE = new Semaphore(ALL_MEGABYTES, true);

  private HeapLimiter() {}

  /** The heap for each task, if every core runs one. */
  public static long perCore() {
    return ((long) ALL_MEGABYTES << 20) / Runtime.getRuntime().availableProcessors();
  }

  public static <T> T with(long bytes, Callable<T> work) throws Exception {
    int share = Math.min(ALL_MEGABYTES, megabytes(bytes));
    FREE.acquire(share);
    try {
      return work.call();
    } finally {
      FREE.release(share);
    }
  }

  private static int megabytes(long bytes) {
    return (int) Math.min(Integer.MAX_VALUE, bytes >> 20);
  }
}

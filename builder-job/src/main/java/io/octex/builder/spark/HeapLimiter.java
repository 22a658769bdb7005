package io.octex.builder.spark;

import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/**
 * Makes a task wait until the executor's heap has room for its sample or part. Spark schedules by
 * cores alone, so an executor with many cores and little heap would otherwise run out.
 */
public final class HeapLimiter {
  private static final int ALL_MEGABYTES = megabytes(Runtime.getRuntime().maxMemory() / 3 * 2);
  private static final Semaphore FREE = new Semaphore(ALL_MEGABYTES, true);

  private HeapLimiter() {}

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

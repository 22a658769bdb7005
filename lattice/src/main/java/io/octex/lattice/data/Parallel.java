package io.octex.lattice.data;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Work on other threads. */
public final class Parallel {
  private static final int THREADS = 16;

  private Parallel() {}

  /**
   * Overlaps the waits of many small requests to storage, and gives the results in order. Of
   * several failures the first item's is thrown, whatever the timing.
   */
  public static <T, R> List<R> map(List<T> items, IoFunction<T, R> task) throws IOException {

    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    List<Future<R>> futures = new ArrayList<>();
    try {
      items.forEach(item -> futures.add(threads.submit(() -> task.apply(item))));
      List<R> results = new ArrayList<>();
      for (Future<R> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for storage");
    } finally {
      threads.shutdownNow();
    }
  }

  /** Makes threads that do not keep the process alive. */
  public static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}

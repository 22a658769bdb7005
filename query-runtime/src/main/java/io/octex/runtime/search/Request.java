package io.octex.runtime.search;

import io.octex.lattice.data.Parallel;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.model.VectorFormat;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * One call's vectors, and the room for their hits.
 *
 * @param filters gives a query's filter, on the thread that searches for it
 */
record Request(
    QueryVectors vectors,
    VectorFormat format,
    IntFunction<QueryFilter> filters,
    Sharing sharing,
    HitBuffer hits) {
  /** These wait for a GPU, which the application's common pool is not there for. */
  private static final Executor HELPERS =
      Executors.newCachedThreadPool(Parallel.daemons("octex-batch"));

  /** A run of the vectors as queries. They must have been checked. */
  QueryList queries(int first, int end) {
    QueryList queries = new QueryList(end - first);
    for (int i = first; i < end; i++) {
      queries.add(this, i, filters.apply(i));
    }
    return queries;
  }

  /**
   * Hands over the queries in even batches, on up to so many threads. It throws the failure of the
   * earliest batch, and only once all have ended, because the version may be freed as soon as the
   * caller returns. If the calling thread is interrupted, no more batches start.
   */
  void forEachBatch(int maxQueries, int threads, Consumer<QueryList> search) {
    int batches = (vectors.count() + maxQueries - 1) / maxQueries;
    AtomicInteger next = new AtomicInteger();
    ConcurrentSkipListMap<Integer, Throwable> failures = new ConcurrentSkipListMap<>();
    Thread caller = Thread.currentThread();
    // A helper that starts too late to get a batch is not waited for.
    Semaphore ended = new Semaphore(0);
    Runnable worker =
        () -> {
          for (int batch; (batch = next.getAndIncrement()) < batches; ended.release()) {
            try {
              if (failures.lowerKey(batch) != null) {
                continue;
              }
              if (batch > 0 && caller.isInterrupted()) {
                throw new CancellationException("the search was interrupted");
              }
              int first = start(batch, batches);
              int end = start(batch + 1, batches);
              QueryCheck.run(vectors, first, end, format);
              search.accept(queries(first, end));
            } catch (RuntimeException | Error e) {
              failures.put(batch, e);
            }
          }
        };
    try {
      for (int helper = 1; helper < Math.min(threads, batches); helper++) {
        HELPERS.execute(worker);
      }
    } finally {
      worker.run();
      ended.acquireUninterruptibly(batches);
    }
    Throwable failure = failures.isEmpty() ? null : failures.firstEntry().getValue();
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure instanceof Error error) {
      throw error;
    }
  }

  private int start(int batch, int batches) {
    return (int) ((long) batch * vectors.count() / batches);
  }
}

package io.octex.builder.join;

import io.octex.files.Split;
import io.octex.files.VectorInput;
import io.octex.runtime.Audit;
import io.octex.runtime.table.QuerySample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;

/** Samples files of queries on this process's own threads, while a local Spark starts. */
final class EarlySample implements AutoCloseable {
  private final ExecutorService threads;
  private final List<Future<?>> splits = new ArrayList<>();
  private final QuerySample sample = new QuerySample(Audit.MAX_QUERIES);

  EarlySample(VectorInput queries, Configuration hadoop) {
    // The other cores are for Spark's start, the load and the JIT compiler.
    threads =
        Executors.newFixedThreadPool(Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    for (Split split : queries.splits()) {
      splits.add(threads.submit(() -> add(split, hadoop)));
    }
    threads.shutdown();
  }

  /** Waits for all the files, and throws the failure of the first that cannot be read. */
  QuerySample get() throws InterruptedException {
    try {
      for (Future<?> split : splits) {
        split.get();
      }
      return sample;
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private QuerySample add(Split split, Configuration hadoop) throws IOException {
    QuerySample own = new QuerySample(Audit.MAX_QUERIES);
    split.forEachBlock(hadoop, block -> own.add(QueryBatch.queriesOf(block)));
    synchronized (sample) {
      return sample.merge(own);
    }
  }
}

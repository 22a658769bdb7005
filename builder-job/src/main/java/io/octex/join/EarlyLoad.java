package io.octex.join;

import io.octex.builder.spark.EngineScheduling;
import io.octex.builder.spark.TaskEngine;
import io.octex.files.Split;
import io.octex.files.VectorInput;
import io.octex.runtime.Audit;
import io.octex.runtime.table.QuerySample;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;

/**
 * Loads a join's first group of shards onto this process's GPU, while Spark starts and samples the
 * queries. It also measures the GPU's memory, because the trial task that otherwise does so would
 * evict the shards.
 */
final class EarlyLoad implements AutoCloseable {
  static final TaskEngine ENGINE = new TaskEngine(EngineScheduling.LOCAL_GPU, 0, 1);

  /** Longer than any scan of the queries. */
  private static final Duration UNTIL_CLOSED = Duration.ofDays(7);

  private final CompletableFuture<ShardGroups> groups = new CompletableFuture<>();
  private final Thread loader;

  EarlyLoad(JoinTarget target, SparkConf conf) {
    loader = new Thread(() -> load(target, conf), "octex-early-load");
    loader.start();
  }

  /** Waits until the GPU has been measured, and throws if it does not work. */
  ShardGroups groups() throws InterruptedException {
    return await(groups);
  }

  static <T> T await(Future<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public void close() {
    loader.interrupt();
    try {
      loader.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ENGINE.turns().closeUnused();
  }

  private void load(JoinTarget target, SparkConf conf) {
    try {
      ShardGroups planned = target.shardGroups(conf, ENGINE.scheduling(), ENGINE.memory());
      groups.complete(planned);
      planned.take(0, ENGINE, target.hadoop(), target::changes, UNTIL_CLOSED).close();
    } catch (IOException | RuntimeException | Error e) {
      // A failure after the groups are known is dropped here. The first task then loads again, and
      // reports its own.
      groups.completeExceptionally(e);
    }
  }

  /** Samples files of queries on this process's own threads, while a local Spark starts. */
  static final class Sample implements AutoCloseable {
    private final ExecutorService threads;
    private final List<Future<?>> splits = new ArrayList<>();
    private final QuerySample sample = new QuerySample(Audit.MAX_QUERIES);

    Sample(VectorInput queries, Configuration hadoop) {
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
      for (Future<?> split : splits) {
        await(split);
      }
      return sample;
    }

    @Override
    public void close() {
      threads.shutdownNow();
    }

    private QuerySample add(Split split, Configuration hadoop) throws IOException {
      QuerySample own = new QuerySample(Audit.MAX_QUERIES);
      split.forEachBlock(hadoop, block -> own.add(block.good()));
      synchronized (sample) {
        return sample.merge(own);
      }
    }
  }
}

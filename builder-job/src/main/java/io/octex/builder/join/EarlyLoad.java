package io.octex.builder.join;

import io.octex.builder.spark.EngineScheduling;
import io.octex.builder.spark.TaskEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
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
    try {
      return groups.get();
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
}

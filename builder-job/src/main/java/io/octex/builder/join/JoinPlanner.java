package io.octex.builder.join;

import io.octex.builder.spark.DynamicAllocation;
import io.octex.builder.spark.EngineScheduling;
import io.octex.builder.spark.EngineTasks;
import io.octex.format.Manifest;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Footprint;
import org.apache.spark.SparkConf;

/**
 * Chooses a join's tasks and shard groups. Loading a shard is the expensive part, so both are as
 * few as possible.
 */
final class JoinPlanner {
  /**
   * An upper bound on what the runtime sets aside for one shard's batches on a GPU, at any
   * dimension.
   */
  private static final long GPU_SCRATCH_BYTES = 1152L << 20;

  /** The heap for one id, with its column's room to grow and its place in the deletes' table. */
  private static final int NUMBER_ID_BYTES = 32;

  private static final int STRING_ID_BYTES = 160;

  /** The rest of the heap is for the queries, and for Spark. */
  private static final double HEAP_SHARE = 0.6;

  private static final double GPU_SHARE = 0.9;

  private JoinPlanner() {}

  /** One task for each engine that the application has, or is set up to get. */
  static int tasks(SparkConf conf, EngineScheduling scheduling, int runningExecutors) {
    String planned =
        DynamicAllocation.isOn(conf)
            ? "spark.dynamicAllocation.maxExecutors"
            : "spark.executor.instances";
    int executors = Math.max(runningExecutors, conf.getInt(planned, 1));
    return (int)
        Math.min(Integer.MAX_VALUE, (long) executors * scheduling.enginesPerExecutor(conf));
  }

  /**
   * The fewest groups of shards of which a task can hold one, full vectors included. Whether a lone
   * shard fits is left to the runtime, which can also keep its vectors in host memory.
   */
  static int shardGroups(
      Manifest build, SparkConf conf, EngineScheduling scheduling, EngineTasks.TaskMemory memory) {
    double heap = HEAP_SHARE * memory.heap() / scheduling.enginesPerExecutor(conf);
    int shards = build.shards().size();
    long tables =
        build.shards().stream().mapToLong(shard -> bytes(build, shard)).max().orElseThrow();
    long ids =
        (build.rows() / shards + 1)
            * (build.idType() == IdType.STRING ? STRING_ID_BYTES : NUMBER_ID_BYTES);
    double fitting =
        scheduling == EngineScheduling.CPU
            ? heap / (tables + ids)
            : Math.min(heap / ids, GPU_SHARE * memory.engine() / (tables + GPU_SCRATCH_BYTES));
    return (int) Math.ceil(shards / Math.max(1, Math.floor(fitting)));
  }

  private static long bytes(Manifest build, Manifest.ShardFiles shard) {
    Footprint footprint =
        new Footprint(
            build.settings(),
            build.dimension(),
            build.elementType(),
            shard.rows(),
            build.metric() == Metric.IP);
    return footprint.tables() + footprint.vectors() + shard.lists().bytes();
  }
}

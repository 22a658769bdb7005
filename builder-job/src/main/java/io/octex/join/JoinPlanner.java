package io.octex.join;

import io.octex.builder.spark.DynamicAllocation;
import io.octex.builder.spark.EngineScheduling;
import io.octex.builder.spark.EngineTasks;
import io.octex.format.Manifest;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Footprint;
import org.apache.spark.SparkConf;

/**
 * Chooses a join's tasks and shard groups. Loading a shard is the expensive part, so an engine is
 * to load each only once.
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

  /**
   * What a column that the predicate reads takes for one id, on the heap and again on the engine.
   */
  private static final int RANK_BYTES = 16;

  /** The rest of the heap is for the queries, and for Spark. */
  private static final double HEAP_SHARE = 0.6;

  private static final double GPU_SHARE = 0.9;

  private JoinPlanner() {}

  /**
   * A task for each core, where the shards all fit and so stay loaded. Otherwise one for each
   * engine, since a task that started late would load every group again.
   */
  static int tasks(int engines, int coresPerEngine, int shardGroups) {
    return (int)
        Math.min(Integer.MAX_VALUE, (long) engines * (shardGroups == 1 ? coresPerEngine : 1));
  }

  /** The engines that the application has, or is set up to get. */
  static int engines(SparkConf conf, EngineScheduling scheduling, int runningExecutors) {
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
      Manifest build,
      int filteredColumns,
      SparkConf conf,
      EngineScheduling scheduling,
      EngineTasks.TaskMemory memory) {
    double heap = HEAP_SHARE * memory.heap() / scheduling.enginesPerExecutor(conf);
    int shards = build.shards().size();
    long rows = build.rows() / shards + 1;
    long ranks = rows * filteredColumns * RANK_BYTES;
    long tables =
        ranks + build.shards().stream().mapToLong(shard -> bytes(build, shard)).max().orElseThrow();
    long ids = ranks + rows * (build.idType() == IdType.STRING ? STRING_ID_BYTES : NUMBER_ID_BYTES);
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

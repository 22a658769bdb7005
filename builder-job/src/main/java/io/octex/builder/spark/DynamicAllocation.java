package io.octex.builder.spark;

import org.apache.spark.SparkConf;
import org.apache.spark.resource.ExecutorResourceRequests;

/**
 * What GPU stages need under dynamic allocation. Spark then starts separate executors for them. On
 * a full cluster the CPU stages' executors must therefore be released before a GPU stage can start,
 * and the other way round.
 */
public final class DynamicAllocation {
  private static final String PREFIX = "spark.dynamicAllocation.";
  private static final String GPU = "spark.executor.resource.gpu.";
  private static final String IDLE = "5s";

  private DynamicAllocation() {}

  public static boolean isOn(SparkConf conf) {
    return conf.getBoolean(PREFIX + "enabled", false);
  }

  /**
   * Asks for an executor like the application's others. Spark copies the settings that are not
   * given here.
   */
  static ExecutorResourceRequests gpuExecutor(SparkConf conf) {
    int gpus = conf.getInt(GPU + "amount", 1);
    return new ExecutorResourceRequests()
        .cores(conf.getInt("spark.executor.cores", gpus))
        .resource("gpu", gpus, conf.get(GPU + "discoveryScript", ""), conf.get(GPU + "vendor", ""));
  }

  /**
   * Has Spark release idle executors quickly. It is only for a session that OctEx started itself.
   */
  static void releaseIdleExecutors(SparkConf conf) {
    conf.set(PREFIX + "minExecutors", "0")
        .setIfMissing(PREFIX + "executorIdleTimeout", IDLE)
        .setIfMissing(PREFIX + "shuffleTracking.timeout", IDLE);
  }

  /**
   * Spark keeps an executor for as long as it holds a shuffle, and learns that a finished scan's
   * shuffle is unused only when the driver collects its garbage, by default every half hour.
   */
  static void releaseShuffles(SparkConf conf) {
    if (isOn(conf)) {
      System.gc();
    }
  }
}

package io.octex.builder.spark;

import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.EngineChoice;
import org.apache.spark.SparkConf;

/** Where a build's shard tasks get their engine. It is a pure function of the configuration. */
public enum EngineScheduling {
  CPU,
  /** Spark runs in this process and schedules no GPUs, so tasks take turns on the first device. */
  LOCAL_GPU,
  /** Each task asks Spark for a GPU, and uses the one it is given. */
  SCHEDULED_GPU;

  private static final String EXECUTOR_GPUS = "spark.executor.resource.gpu.amount";
  private static final String TASK_GPUS = "spark.task.resource.gpu.amount";

  public static EngineScheduling of(SparkConf conf, EngineChoice choice) {
    String master = conf.get("spark.master");
    if (master.equals("local") || master.startsWith("local[")) {
      InvalidInputException.check(
          !conf.contains(TASK_GPUS),
          TASK_GPUS
              + " makes a local Spark wait forever; remove it, and the build uses the local GPU");
      return choice.meansGpuHere() ? LOCAL_GPU : CPU;
    }
    boolean configured = conf.getDouble(EXECUTOR_GPUS, 0) > 0;
    InvalidInputException.check(
        configured || !conf.contains(TASK_GPUS),
        TASK_GPUS + " asks for a GPU that no executor has; remove it, or set " + EXECUTOR_GPUS);
    InvalidInputException.check(
        configured || choice != EngineChoice.GPU,
        "the gpu engine needs executors that have a GPU; set "
            + EXECUTOR_GPUS
            + " and a discovery script");
    return configured && choice != EngineChoice.CPU ? SCHEDULED_GPU : CPU;
  }

  public String engineName() {
    return this == CPU ? "cpu" : "gpu";
  }

  /** How many tasks an executor of a cluster can run at once for each of its engines. */
  public int tasksPerEngine(SparkConf conf) {
    int sharing =
        this == SCHEDULED_GPU ? enginesPerExecutor(conf) : conf.getInt("spark.task.cpus", 1);
    return Math.max(1, conf.getInt("spark.executor.cores", 1) / sharing);
  }

  /** How many engines one executor has. They share its heap. */
  public int enginesPerExecutor(SparkConf conf) {
    return this == SCHEDULED_GPU ? conf.getInt(EXECUTOR_GPUS, 1) : 1;
  }
}

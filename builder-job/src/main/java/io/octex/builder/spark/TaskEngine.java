package io.octex.builder.spark;

import io.octex.gpu.GpuEngine;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.engine.Engine;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.OpenOptions;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOFunction;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.resource.TaskResourceRequests;

/**
 * Where a task finds its engine, and what it asks of Spark to get one.
 *
 * @param threads those of the CPU engine; 0 for all cores of the task's host
 * @param tasksPerGpu how many tasks Spark is to run at once on a GPU that it schedules
 */
public record TaskEngine(EngineScheduling scheduling, int threads, int tasksPerGpu)
    implements Serializable {
  private static final String GPU = "gpu";

  /**
   * A system property for tests of GPU scheduling: the executor takes a GPU from Spark, but uses
   * the CPU engine.
   */
  private static final String FAKE_GPUS = "octex.fakeGpus";

  /** A share of a GPU is rounded down to so many parts, so that all shares fit into one. */
  private static final int GPU_PARTS = 1_000_000;

  /**
   * One profile for each application and share of a GPU, since Spark treats equal profiles as
   * different. With several, dynamic allocation would start new executors for each stage, and a
   * union of two joins would be refused.
   */
  private static final Map<SparkContext, Map<Integer, ResourceProfile>> PROFILES =
      Collections.synchronizedMap(new WeakHashMap<>());

  static TaskEngine of(JavaSparkContext spark, EngineScheduling scheduling, int tasksPerGpu) {
    return new TaskEngine(
        scheduling,
        spark.isLocal()
            ? spark.defaultParallelism()
            : spark.getConf().getInt("spark.executor.cores", 0),
        tasksPerGpu);
  }

  /** The same engine, for tasks that each have a GPU to themselves. */
  public TaskEngine unshared() {
    return new TaskEngine(scheduling, threads, 1);
  }

  /** Asks Spark for what the tasks that compute these results need. */
  public <R> JavaRDD<R> schedule(JavaRDD<R> results) {
    if (scheduling != EngineScheduling.SCHEDULED_GPU) {
      return results;
    }
    DynamicAllocation.releaseShuffles(results.context().getConf());
    return results.withResources(
        PROFILES
            .computeIfAbsent(results.context(), spark -> new ConcurrentHashMap<>())
            .computeIfAbsent(tasksPerGpu, tasks -> gpuProfile(results.context().getConf(), tasks)));
  }

  /** Runs the work with an engine that no other task uses meanwhile. */
  @SuppressWarnings("try") // The turn only has to be held.
  <R> R withEngine(IOFunction<Engine, R> work) throws IOException {
    try (EngineCache.Turn<Closeable> unused =
        turns().take(new Object(), () -> () -> {}, Duration.ZERO)) {

      try (Engine engine = onCpu() ? new CpuEngine(cores()) : new GpuEngine(device())) {
        return work.apply(engine);
      }
    }
  }

  /** Opens the engine to measure it. */
  public EngineTasks.TaskMemory memory() throws IOException {
    return withEngine(EngineTasks.TaskMemory::of);
  }

  /** The turns on the current task's engine. */
  public EngineCache turns() {
    return EngineCache.of(scheduling == EngineScheduling.CPU ? -1 : device());
  }

  /** The options that open an index on the current task's engine. */
  public OpenOptions openOptions() {
    return onCpu()
        ? OpenOptions.defaults().withEngine(EngineChoice.CPU).withThreads(cores())
        : OpenOptions.defaults().withEngine(EngineChoice.GPU).withDevices(List.of(device()));
  }

  /**
   * A fraction of a GPU does not divide its memory, so only tasks that share an index ask for one.
   */
  static ResourceProfile gpuProfile(SparkConf conf, int tasksPerGpu) {
    double share = (double) Math.floorDiv(GPU_PARTS, tasksPerGpu) / GPU_PARTS;
    ResourceProfileBuilder profile =
        new ResourceProfileBuilder()
            .require(new TaskResourceRequests().cpus(1).resource(GPU, share));
    if (DynamicAllocation.isOn(conf)) {
      profile.require(DynamicAllocation.gpuExecutor(conf));
    }
    return profile.build();
  }

  /** Asks for the device even when GPUs are faked, so that a test fails if Spark assigned none. */
  private boolean onCpu() {
    return scheduling == EngineScheduling.CPU || (device() >= 0 && Boolean.getBoolean(FAKE_GPUS));
  }

  private int cores() {
    return threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
  }

  private int device() {
    return scheduling == EngineScheduling.LOCAL_GPU
        ? 0
        : Integer.parseInt(
            Objects.requireNonNull(TaskContext.get().resourcesJMap().get(GPU)).addresses()[0]);
  }
}

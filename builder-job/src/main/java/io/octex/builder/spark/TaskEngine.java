package io.octex.builder.spark;

import io.octex.gpu.GpuEngine;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.engine.Engine;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.OpenOptions;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.resource.TaskResourceRequests;

/**
 * Gives a task an engine that no other task uses meanwhile.
 *
 * @param threads those of the CPU engine; 0 for all cores of the task's host
 */
public record TaskEngine(EngineScheduling scheduling, int threads) implements Serializable {
  private static final String GPU = "gpu";

  /**
   * A system property for tests of GPU scheduling: the executor takes a GPU from Spark, but uses
   * the CPU engine.
   */
  private static final String FAKE_GPUS = "octex.fakeGpus";

  /** Tasks take turns on this lock when each needs the process's only GPU, or all of its cores. */
  private static final Object TURN = new Object();

  /**
   * One profile for each application, since Spark treats equal profiles as different. With several,
   * dynamic allocation would start new executors for each stage, and a union of two joins would be
   * refused.
   */
  private static final Map<SparkContext, ResourceProfile> PROFILES =
      Collections.synchronizedMap(new WeakHashMap<>());

  static TaskEngine of(JavaSparkContext spark, EngineScheduling scheduling) {
    return new TaskEngine(
        scheduling,
        spark.isLocal()
            ? spark.defaultParallelism()
            : spark.getConf().getInt("spark.executor.cores", 0));
  }

  /** Asks Spark for what the tasks that compute these results need. */
  public <R> JavaRDD<R> schedule(JavaRDD<R> results) {
    if (scheduling != EngineScheduling.SCHEDULED_GPU) {
      return results;
    }
    DynamicAllocation.releaseShuffles(results.context().getConf());
    return results.withResources(
        PROFILES.computeIfAbsent(results.context(), spark -> oneGpu(spark.getConf())));
  }

  /** Runs the work with an engine. Only for use inside a task. */
  <R> R withEngine(IOFunction<Engine, R> work) throws IOException {
    return inTurn(
        () -> {
          try (Engine engine = onCpu() ? new CpuEngine(cores()) : new GpuEngine(device())) {
            return work.apply(engine);
          }
        });
  }

  /**
   * Runs the work with the options that open an index on the task's engine. Only for use inside a
   * task.
   */
  public <R> R withOpenOptions(IOFunction<OpenOptions, R> work) throws IOException {
    OpenOptions options =
        onCpu()
            ? OpenOptions.defaults().withEngine(EngineChoice.CPU).withThreads(cores())
            : OpenOptions.defaults().withEngine(EngineChoice.GPU).withDevices(List.of(device()));
    return inTurn(() -> work.apply(options));
  }

  private <R> R inTurn(IOSupplier<R> work) throws IOException {
    if (scheduling == EngineScheduling.SCHEDULED_GPU) {
      return work.get();
    }
    synchronized (TURN) {
      TaskContext.get().killTaskIfInterrupted(); // Its job may have ended while it waited.
      return work.get();
    }
  }

  /** A whole device for each task, since a fraction would not divide its memory. */
  static ResourceProfile oneGpu(SparkConf conf) {
    ResourceProfileBuilder profile =
        new ResourceProfileBuilder().require(new TaskResourceRequests().cpus(1).resource(GPU, 1));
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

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
 * How a task comes by an engine that no other task uses meanwhile.
 *
 * @param threads those of the CPU engine; 0 for all cores of the task's host
 */
public record TaskEngine(EngineScheduling scheduling, int threads) implements Serializable {
  private static final String GPU = "gpu";

  /**
   * An executor's system property, with which a host without a GPU tests how they are scheduled.
   */
  private static final String FAKE_GPUS = "octex.fakeGpus";

  /** For tasks that share their process's one device, or all of its cores and heap. */
  private static final Object TURN = new Object();

  /**
   * Spark tells equal profiles apart. With several, dynamic allocation would start new executors
   * for each stage, and a union of two joins would be refused.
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

  /** In a task, lends the work an engine. */
  <R> R withEngine(IOFunction<Engine, R> work) throws IOException {
    return inTurn(
        () -> {
          try (Engine engine = onCpu() ? new CpuEngine(cores()) : new GpuEngine(device())) {
            return work.apply(engine);
          }
        });
  }

  /** In a task, lends the work the options that open an index on its engine. */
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

  /** The test setting still needs a device from Spark, and only then leaves it unused. */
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

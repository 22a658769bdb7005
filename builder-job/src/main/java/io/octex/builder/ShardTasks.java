package io.octex.builder;

import io.octex.format.resume.Receipt;
import io.octex.gpu.EngineChoice;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Engine;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs one Spark task for each shard, each with an engine of its own. Only these ask for a GPU. */
final class ShardTasks {
  private static final String START_TIMEOUT = "spark.octex.startTimeout";

  /** The work for the shard at one index of the build's list. */
  interface Work<R> extends Serializable {
    R run(Engine engine, int index) throws IOException;
  }

  /** The bytes that a task finds: its executor's whole heap, and what is free on its engine. */
  record Room(long heap, long engine) implements Serializable {}

  private final JavaSparkContext spark;
  private final EnginePlacement placement;
  private final TaskEngine taskEngine;
  private final Room room;

  /** Tries one task, so that a cluster that cannot run any fails now and not after the scans. */
  ShardTasks(JavaSparkContext spark, EngineChoice choice) throws InterruptedException {
    this.spark = spark;
    placement = EnginePlacement.of(spark.getConf(), choice);
    taskEngine = TaskEngine.of(spark, placement);
    Work<Room> trial =
        (engine, index) -> new Room(Runtime.getRuntime().maxMemory(), engine.freeBytes());
    room = await(tasks(List.of(0), trial).collectAsync(), job -> false).get(0).unpack();
  }

  TaskEngine taskEngine() {
    return taskEngine;
  }

  Room room() {
    return room;
  }

  String engineName() {
    return placement == EnginePlacement.CPU ? "cpu" : "gpu";
  }

  /** Refuses a build whose tasks cannot fit an executor. The CPU engine's shard is on the heap. */
  void checkRoom(Capacity capacity) {
    long needed =
        Math.max(
            capacity.taskHeap(),
            placement == EnginePlacement.CPU ? capacity.shard().buildPeak() : 0);
    InvalidInputException.check(
        needed <= room.heap(),
        String.format(
            "a task on the %s engine needs %s of heap, but has %s; raise %s, or use more shards",
            engineName(),
            Capacity.size(needed),
            Capacity.size(room.heap()),
            spark.isLocal() ? "the driver's memory" : "spark.executor.memory"));
    InvalidInputException.check(
        placement == EnginePlacement.CPU || capacity.shard().buildPeak() <= room.engine(),
        String.format(
            "a shard needs %s of GPU memory, but an executor's GPU has %s free; lower --gpu-memory to that",
            Capacity.size(capacity.shard().buildPeak()), Capacity.size(room.engine())));
  }

  /** Runs one kind of step for each shard, unless an earlier run finished it. */
  List<Receipt> run(Workspace workspace, String kind, int shards, Work<Receipt> work)
      throws IOException {
    Map<Integer, Receipt> receipts = workspace.finished(kind);
    List<Integer> missing =
        IntStream.range(0, shards).boxed().filter(index -> !receipts.containsKey(index)).toList();
    List<Receipt> written =
        runAll(missing, (engine, index) -> workspace.finish(kind, index, work.run(engine, index)));
    for (int i = 0; i < missing.size(); i++) {
      receipts.put(missing.get(i), written.get(i));
    }
    return List.copyOf(new TreeMap<>(receipts).values());
  }

  /** Under dynamic allocation, the executors that took the trial task may be gone by now. */
  private <R extends Serializable> List<R> runAll(List<Integer> indexes, Work<R> work) {
    if (indexes.isEmpty()) {
      return List.of();
    }
    JavaRDD<Packed<R>> tasks = tasks(indexes, work);
    try {
      List<Packed<R>> results =
          waitsForNewExecutors() ? await(tasks.collectAsync(), this::hasBegun) : tasks.collect();
      return results.stream().map(Packed::unpack).toList();
    } catch (InterruptedException e) {
      throw ExceptionUtils.asRuntimeException(e); // As collect() throws it, for Stages to handle.
    }
  }

  /** Gives up on a job that has neither ended nor begun within the start timeout. */
  private <R> R await(JavaFutureAction<R> job, Predicate<JavaFutureAction<R>> begun)
      throws InterruptedException {
    long seconds = spark.getConf().getTimeAsSeconds(START_TIMEOUT, "5min");
    try {
      try {
        return job.get(seconds, TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        if (begun.test(job)) {
          return job.get();
        }
        job.cancel(true);
        throw noExecutor(seconds, e);
      }
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private boolean hasBegun(JavaFutureAction<?> job) {
    return job.jobIds().stream()
        .map(spark.statusTracker()::getJobInfo)
        .filter(Objects::nonNull)
        .flatMapToInt(info -> IntStream.of(info.stageIds()))
        .mapToObj(spark.statusTracker()::getStageInfo)
        .filter(Objects::nonNull)
        .anyMatch(stage -> stage.numActiveTasks() + stage.numCompletedTasks() > 0);
  }

  private boolean waitsForNewExecutors() {
    return placement == EnginePlacement.SCHEDULED_GPU && DynamicAllocation.isOn(spark.getConf());
  }

  private InvalidInputException noExecutor(long seconds, TimeoutException cause) {
    return new InvalidInputException(
        String.format(
            Locale.ROOT,
            "no executor%s took a task in %d s; check that a worker has what an executor asks"
                + " for%s, or raise %s on a busy cluster",
            placement == EnginePlacement.SCHEDULED_GPU ? " with a GPU" : "",
            seconds,
            waitsForNewExecutors()
                ? ", and that cached data or minExecutors do not keep idle executors on all GPUs"
                : "",
            START_TIMEOUT),
        cause);
  }

  private <R extends Serializable> JavaRDD<Packed<R>> tasks(List<Integer> indexes, Work<R> work) {
    TaskEngine where = taskEngine;
    return where.schedule(
        spark
            .parallelize(indexes, indexes.size())
            .map(index -> new Packed<>(where.withEngine(engine -> work.run(engine, index)))));
  }
}

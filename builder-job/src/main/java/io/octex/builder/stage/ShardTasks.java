package io.octex.builder.stage;

import io.octex.builder.plan.ByteSize;
import io.octex.builder.plan.Capacity;
import io.octex.builder.spark.EngineScheduling;
import io.octex.builder.spark.EngineTasks;
import io.octex.builder.spark.EngineTasks.TaskMemory;
import io.octex.builder.spark.EngineTasks.Work;
import io.octex.format.resume.Receipt;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Runs a step of a build for each shard that still lacks it, in a task that has an engine. */
final class ShardTasks {
  private record Step<T extends Serializable>(int index, T shard) implements Serializable {}

  private final EngineTasks tasks;

  ShardTasks(EngineTasks tasks) {
    this.tasks = tasks;
  }

  String engineName() {
    return tasks.engineName();
  }

  /** Refuses a build whose tasks cannot fit an executor. The CPU engine's shard is on the heap. */
  void checkMemory(Capacity capacity) {
    TaskMemory memory = tasks.memory();
    EngineScheduling scheduling = tasks.scheduling();
    long needed =
        Math.max(
            capacity.taskHeap(),
            scheduling == EngineScheduling.CPU ? capacity.shard().buildPeak() : 0);
    InvalidInputException.check(
        needed <= memory.heap(),
        String.format(
            "a task on the %s engine needs %s of heap, but has %s; raise %s, or use more shards",
            engineName(),
            ByteSize.format(needed),
            ByteSize.format(memory.heap()),
            tasks.isLocal() ? "the driver's memory" : "spark.executor.memory"));
    InvalidInputException.check(
        scheduling == EngineScheduling.CPU || capacity.shard().buildPeak() <= memory.engine(),
        String.format(
            "a shard needs %s of GPU memory, but an executor's GPU has %s free; lower "
                + OptionName.GPU_MEMORY
                + " to that",
            ByteSize.format(capacity.shard().buildPeak()),
            ByteSize.format(memory.engine())));
  }

  /**
   * Runs one kind of step for each shard, unless an earlier run finished it. A task is sent its own
   * shard only.
   */
  <T extends Serializable> List<Receipt> run(
      BuildContext context, String kind, List<T> shards, Work<T, Receipt> work) throws IOException {
    Map<Integer, Receipt> receipts = new TreeMap<>(context.finished(kind));
    List<Step<T>> missing =
        IntStream.range(0, shards.size())
            .filter(index -> !receipts.containsKey(index))
            .mapToObj(index -> new Step<>(index, shards.get(index)))
            .toList();
    List<Receipt> written =
        tasks.runAll(
            missing,
            (engine, step) -> context.finish(kind, step.index(), work.run(engine, step.shard())));
    for (int i = 0; i < missing.size(); i++) {
      receipts.put(missing.get(i).index(), written.get(i));
    }
    return List.copyOf(receipts.values());
  }
}

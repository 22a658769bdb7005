package io.octex.builder.shuffle;

import io.octex.builder.Progress;
import io.octex.builder.spark.Sessions;
import io.octex.runtime.EngineChoice;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Prints how a build's cost grows with its parts. It is no test: docs/performance.md says how to
 * run it.
 */
public final class GrowthBenchmark {
  private static final int TICKS_BETWEEN_COLLECTIONS = 8;

  private GrowthBenchmark() {}

  /** Takes an empty folder, and then a number of parts for each build. */
  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = Sessions.start("growth", EngineChoice.CPU, false)) {
      for (int i = 1; i < arguments.length; i++) {
        measure(
            spark,
            TinyParts.write(Path.of(arguments[0], "run-" + i), Integer.parseInt(arguments[i])));
      }
    }
  }

  private static void measure(SparkSession spark, TinyParts input) throws Exception {
    long heapBefore = liveHeap();
    PeakHeap peak = new PeakHeap();
    Duration cpuBefore = cpuTime();
    long start = System.nanoTime();
    TinyParts.Shuffled shuffled = input.build(spark, peak);
    System.out.printf(
        "%s, %.1f s, %.1f s of CPU, driver's heap %.1f MiB before and %.1f MiB at the peak%n",
        shuffled,
        (System.nanoTime() - start) / 1e9,
        cpuTime().minus(cpuBefore).toMillis() / 1e3,
        heapBefore / 0x1p20,
        peak.bytes / 0x1p20);
  }

  /** Looks at the heap every two seconds, and after each stage. */
  private static final class PeakHeap implements Progress {
    private int ticks;
    private long bytes;

    @Override
    public synchronized void finished(String stage, Duration time) {
      bytes = Math.max(bytes, liveHeap());
    }

    @Override
    public synchronized void running(String stage, Duration time, int tasksDone, int tasks) {
      if (++ticks % TICKS_BETWEEN_COLLECTIONS == 0) {
        bytes = Math.max(bytes, liveHeap());
      }
    }
  }

  /**
   * The heap right after a full collection. Reading the usage later would count what tasks have
   * allocated since.
   */
  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** Of the driver and the executors that it started. */
  private static Duration cpuTime() {
    ProcessHandle driver = ProcessHandle.current();
    return Stream.concat(Stream.of(driver), driver.descendants())
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }
}

package io.octex.builder.spark;

import io.octex.format.IndexException;
import io.octex.gpu.cuda.GpuException;
import io.octex.lattice.data.InvalidInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Runs stages: it names their Spark jobs, reports their progress and cancels them on an interrupt.
 * A task's failure is rethrown with its own type and message.
 */
public final class StageRunner {
  private static final long TICK_MILLIS = 250;

  public interface Stage<T> {
    T run() throws IOException, InterruptedException;
  }

  /** Hears several times a second how far the current stage has come. */
  public interface Running {
    void report(String stage, Duration time, int tasksDone, int tasks);
  }

  private final JavaSparkContext spark;
  private final Running running;
  private final BiConsumer<String, Duration> finished;
  private final Map<String, Duration> times = new LinkedHashMap<>();

  public StageRunner(
      JavaSparkContext spark, Running running, BiConsumer<String, Duration> finished) {
    this.spark = spark;
    this.running = running;
    this.finished = finished;
  }

  public <T> T run(String name, Stage<T> stage) throws IOException {
    Ticker ticker = new Ticker(name);
    Timer timer = new Timer("octex-progress", true);
    String tag = "octex-" + UUID.randomUUID();
    spark.addJobTag(tag);
    spark.setCallSite(ticker.callSite());
    try {
      timer.schedule(ticker, TICK_MILLIS, TICK_MILLIS);
      T result = stage.run();
      Duration time = ticker.stop();
      times.put(name, time);
      finished.accept(name, time);
      return result;
    } catch (Exception e) { // SparkException is checked, but Spark does not declare it.
      ticker.stop();
      if (e instanceof InterruptedException) {
        spark.cancelJobsWithTag(tag); // Otherwise the tasks would go on writing.
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the " + name + " stage was interrupted");
      }
      throw ExceptionUtils.asRuntimeException(explain(name, e));
    } finally {
      timer.cancel();
      spark.clearCallSite();
      spark.removeJobTag(tag);
    }
  }

  public Map<String, Duration> times() {
    return times;
  }

  /** Spark's own messages hold whole stack traces, so the cause has to be dug out. */
  private static Throwable explain(String stage, Exception failure) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
    Throwable root = causes.get(causes.size() - 1);
    for (Throwable cause : causes) {
      if (cause instanceof InvalidInputException
          || cause instanceof IndexException
          || cause instanceof GpuException) {
        return cause;
      }
      if (isBadFile(cause)) {
        return new InvalidInputException(firstLine(cause) + " " + firstLine(root), failure);
      }
    }
    Throwable plain =
        causes.stream()
            .filter(cause -> cause instanceof IOException || cause instanceof OutOfMemoryError)
            .findFirst()
            .orElse(root);
    return plain instanceof IOException
            || plain instanceof OutOfMemoryError
            || plain instanceof SparkException
        ? new IOException("the " + stage + " stage failed: " + firstLine(plain), failure)
        : failure;
  }

  /**
   * Whether one of a {@code Dataset}'s files is damaged, as opposed to its storage having failed.
   */
  private static boolean isBadFile(Throwable failure) {
    return failure instanceof SparkException e
        && String.valueOf(e.getCondition()).startsWith("FAILED_READ_FILE")
        && ExceptionUtils.getThrowableList(e).stream()
            .allMatch(
                cause ->
                    cause instanceof EOFException
                        || cause instanceof RuntimeException
                        || cause instanceof SparkException);
  }

  private static String firstLine(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
        .lines()
        .findFirst()
        .orElse("");
  }

  /** Reports a stage's tasks until it is stopped. */
  private final class Ticker extends TimerTask {
    private final String name;
    private final long start = System.nanoTime();
    private boolean stopped;

    Ticker(String name) {
      this.name = name;
    }

    String callSite() {
      return "OctEx " + name;
    }

    @Override
    public synchronized void run() {
      int done = 0;
      int tasks = 0;
      for (int id : spark.statusTracker().getActiveStageIds()) {
        SparkStageInfo stage = spark.statusTracker().getStageInfo(id);
        if (stage != null && stage.name().equals(callSite())) {
          done += stage.numCompletedTasks();
          tasks += stage.numTasks();
        }
      }
      if (!stopped) {
        running.report(name, Duration.ofNanos(System.nanoTime() - start), done, tasks);
      }
    }

    synchronized Duration stop() {
      stopped = true;
      return Duration.ofNanos(System.nanoTime() - start);
    }
  }
}

package io.octex.python;

import io.octex.builder.Progress;
import io.octex.lattice.data.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Work on a Java thread, which Python polls. So Python's thread stays free to draw the progress and
 * to take Ctrl-C, and nothing has to call back into it.
 */
public final class Job implements Progress {
  /** A new thread inherits its caller's class loader, and Spark's settings for that caller. */
  static final Executor NEW_THREAD =
      task -> Parallel.daemons("octex-python").newThread(task).start();

  interface Work {
    @Nullable Object run(Progress progress) throws Exception;
  }

  private record Stage(String name, double seconds, int tasksDone, int tasks) {
    Stage(String name, Duration time, int tasksDone, int tasks) {
      this(name, time.toMillis() / 1e3, tasksDone, tasks);
    }
  }

  private record Stages(List<Stage> finished, @Nullable Stage running) {}

  private final String name;
  private final long began = System.nanoTime();
  private final CountDownLatch done = new CountDownLatch(1);
  private final List<Stage> finished = new ArrayList<>();
  private @Nullable Stage running;
  private @Nullable Thread thread;
  private boolean cancelled;
  private @Nullable Object result;
  private @Nullable Failure failure;

  private Job(String name) {
    this.name = name;
  }

  /** The name stands for the work in the progress, until that reports stages of its own. */
  static Job start(String name, Executor threads, Work work) {
    Job job = new Job(name);
    threads.execute(() -> job.run(work));
    return job;
  }

  /** Whether the job has ended. Only then does it have its result or failure. */
  public boolean waitFor(long milliseconds) throws InterruptedException {
    return done.await(milliseconds, TimeUnit.MILLISECONDS);
  }

  public @Nullable Object result() {
    return result;
  }

  public @Nullable Failure failure() {
    return failure;
  }

  /**
   * Interrupts the work, which ends once it has cleaned up. Nobody will take its result, so one
   * that holds memory is closed, even if the work had just ended.
   */
  public synchronized void cancel() throws Exception {
    cancelled = true;
    if (thread != null) {
      thread.interrupt();
    } else {
      closeResult();
    }
  }

  public synchronized boolean hasStages() {
    return !finished.isEmpty();
  }

  /** The finished stages and the running one, as JSON. */
  public synchronized String progress() {
    boolean silent = running == null && finished.isEmpty();
    Stage whole = new Stage(name, Duration.ofNanos(System.nanoTime() - began), 0, 0);
    return Arguments.toJson(new Stages(finished, silent ? whole : running));
  }

  @Override
  public synchronized void running(String stage, Duration time, int tasksDone, int tasks) {
    running = new Stage(stage, time, tasksDone, tasks);
  }

  @Override
  public synchronized void finished(String stage, Duration time) {
    finished.add(new Stage(stage, time, 0, 0));
    running = null;
  }

  private void run(Work work) {
    try {
      if (runsOn(Thread.currentThread())) {
        result = work.run(this);
        if (!runsOn(null)) {
          closeResult();
        }
      }
    } catch (Exception | Error e) {
      failure = Failure.of(e);
    } finally {
      runsOn(null);
      done.countDown();
    }
  }

  private void closeResult() throws Exception {
    if (result instanceof AutoCloseable unwanted) {
      unwanted.close();
    }
  }

  /** Notes the thread that a cancellation is to interrupt. Returns false if one came already. */
  private synchronized boolean runsOn(@Nullable Thread current) {
    thread = current;
    return !cancelled;
  }
}

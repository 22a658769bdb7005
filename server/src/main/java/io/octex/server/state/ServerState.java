package io.octex.server.state;

import io.octex.runtime.Status;
import io.octex.server.http.Dispatcher;
import io.octex.server.http.HttpException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server's index, queue, health and phase. No method blocks, except {@link #checkEngine}. */
public final class ServerState implements Dispatcher.Owner {
  /** The steps of a graceful stop. */
  public enum Phase {
    RUNNING,
    /** Not ready, but still searching, while a load balancer notices. */
    LEAVING,
    /** Takes no new searches, and finishes those that have begun. */
    DRAINING
  }

  private final int queueLimit;
  private final Semaphore queue;
  private final Health health;
  private final Metrics metrics;
  private final Consumer<String> log;
  private volatile @Nullable ServedIndex index;
  private volatile Phase phase = Phase.RUNNING;

  /** The clock gives nanoseconds. */
  public ServerState(int queueLimit, LongSupplier clock, Consumer<String> log) {
    this.queueLimit = queueLimit;
    this.log = log;
    queue = new Semaphore(queueLimit);
    health = new Health(clock, log);
    metrics = new Metrics(this::queued, this::status);
  }

  public void serve(ServedIndex loaded) {
    index = loaded;
  }

  /** The index, or a 503 while it is loading. */
  public ServedIndex loaded() {
    ServedIndex loaded = index;
    if (loaded == null) {
      throw HttpException.unavailable("the index is still loading");
    }
    return loaded;
  }

  /** Empty while the index is loading. */
  public Optional<Status> status() {
    return Optional.ofNullable(index).map(loaded -> loaded.status().get());
  }

  public Metrics metrics() {
    return metrics;
  }

  public void enter(Phase next) {
    phase = next;
  }

  /** Throws a 503 if the server has reached this phase. */
  public void refuseFrom(Phase first) {
    if (phase.compareTo(first) >= 0) {
      throw HttpException.unavailable("the server is stopping");
    }
  }

  /** Takes a place for one search, or throws a 429. */
  public void enterQueue() {
    if (!queue.tryAcquire()) {
      throw HttpException.overloaded("the queue of " + queueLimit + " searches is full");
    }
  }

  public void leaveQueue() {
    queue.release();
  }

  /**
   * Throws a 503 unless the engine's health passes. Its cause is only logged, since probes need no
   * token.
   */
  public void requireEngine(Predicate<Health> test) {
    if (!test.test(health)) {
      throw HttpException.unavailable(
          "the engine keeps failing or hangs; restart the server if this lasts");
    }
  }

  /** May run a trial search, so it is not for the I/O thread. */
  public void checkEngine() {
    ServedIndex loaded = index;
    if (loaded != null) {
      health.check(loaded::trial);
    }
  }

  /** Looks for a stalled engine. It is for the I/O thread, which goes on when the engine hangs. */
  public void watchEngine(Status status) {
    health.observe(status.batches(), queued() > 0);
  }

  @Override
  public boolean isStopping() {
    return phase != Phase.RUNNING;
  }

  @Override
  public void answered(Optional<String> path, int status, long nanoseconds) {
    metrics.countRequest(path, status, nanoseconds);
  }

  @Override
  public void failed(Throwable failure) {
    health.suspect();
    log.accept(
        "a request failed: " + failure + Stream.of(failure.getStackTrace()).limit(3).toList());
  }

  private int queued() {
    return queueLimit - queue.availablePermits();
  }
}

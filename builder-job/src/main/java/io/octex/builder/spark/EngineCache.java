package io.octex.builder.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Decides what occupies one engine of this process, which is a GPU or all of the CPU. Tasks that
 * want the same thing there, such as a loaded index, share it. The others wait until it is unused.
 */
public final class EngineCache {
  private static final long KILL_CHECK_MILLIS = 200;
  private static final Map<Integer, EngineCache> BY_DEVICE = new ConcurrentHashMap<>();

  /** One thing that occupies the engine. */
  private static final class Occupant {
    /** The tasks that have a turn with it, each as often as it has. */
    final List<Object> users = new ArrayList<>();

    /** Tells a timer that is late whether the occupant has been used since it was set. */
    long turns;

    private @Nullable Closeable value;

    synchronized Closeable open(IOSupplier<? extends Closeable> opening) throws IOException {
      if (value == null) {
        value = opening.get();
      }
      return value;
    }

    synchronized void close() throws IOException {
      Closeable closing = value;
      value = null; // A timer may still refer to this occupant.
      IOUtils.close(closing);
    }
  }

  /** A task's use of the engine. Closing it again does nothing. */
  public static final class Turn<T> implements AutoCloseable {
    private @Nullable T value;
    private final Runnable leave;

    private Turn(T value, Runnable leave) {
      this.value = value;
      this.leave = leave;
    }

    public T value() {
      return Objects.requireNonNull(value, "the turn has ended");
    }

    @Override
    public void close() {
      if (value != null) {
        value = null;
        leave.run();
      }
    }
  }

  private final Map<Object, Occupant> occupants = new HashMap<>();

  EngineCache() {}

  /** A negative device is the CPU. */
  static EngineCache of(int device) {
    return BY_DEVICE.computeIfAbsent(device, unused -> new EngineCache());
  }

  /**
   * Waits for a turn with what the key stands for, and opens that unless it is open. A task that
   * has a turn already does not wait, since it would be waiting for itself.
   *
   * @param key always stands for the same type
   * @param linger how long it stays open once unused, unless the engine is wanted for another
   */
  @SuppressWarnings("unchecked") // By the rule for keys.
  public <T extends Closeable> Turn<T> take(Object key, IOSupplier<T> opening, Duration linger)
      throws IOException {
    Object user = user();
    Occupant occupant = enter(key, user);
    try {
      return new Turn<>((T) occupant.open(opening), () -> leave(key, occupant, user, linger));
    } catch (IOException | RuntimeException | Error e) {
      leave(key, occupant, user, Duration.ZERO);
      throw e;
    }
  }

  /** Whether the current task has a turn. */
  public synchronized boolean isHeld() {
    Object user = user();
    return occupants.values().stream().anyMatch(occupant -> occupant.users.contains(user));
  }

  /** Closes what lingers. */
  public synchronized void closeUnused() {
    for (Object key : List.copyOf(occupants.keySet())) {
      closeIfUnused(key);
    }
  }

  private synchronized Occupant enter(Object key, Object user) throws InterruptedIOException {
    while (!occupants.containsKey(key)
        && occupants.values().stream().anyMatch(occupant -> !occupant.users.isEmpty())
        && !isHeld()) {
      try {
        wait(KILL_CHECK_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for the engine");
      }
      if (user instanceof TaskContext task) {
        task.killTaskIfInterrupted();
      }
    }
    if (user instanceof TaskContext task) {
      task.killTaskIfInterrupted(); // Its job may have ended just as its turn came.
    }
    if (!occupants.containsKey(key)) {
      closeUnused();
      notifyAll(); // Other tasks may be waiting for this very key.
    }
    Occupant occupant = occupants.computeIfAbsent(key, unused -> new Occupant());
    occupant.users.add(user);
    occupant.turns++;
    return occupant;
  }

  private synchronized void leave(Object key, Occupant occupant, Object user, Duration linger) {
    occupant.users.remove(user);
    notifyAll();
    if (linger.isZero()) {
      closeIfUnused(key);
    } else if (occupant.users.isEmpty()) {
      long turns = occupant.turns;
      CompletableFuture.delayedExecutor(linger.toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> expire(key, occupant, turns));
    }
  }

  private synchronized void expire(Object key, Occupant occupant, long turns) {
    if (occupant.equals(occupants.get(key)) && occupant.turns == turns) {
      closeIfUnused(key);
    }
  }

  private void closeIfUnused(Object key) {
    Occupant occupant = Objects.requireNonNull(occupants.get(key));
    if (occupant.users.isEmpty()) {
      occupants.remove(key);
      Uncheck.run(occupant::close);
    }
  }

  /** Spark may run one task's code on several threads. */
  private static Object user() {
    return Objects.<Object>requireNonNullElse(TaskContext.get(), Thread.currentThread());
  }
}

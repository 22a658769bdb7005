package io.octex.format.history;

import io.octex.format.IndexException;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;

/**
 * An empty file that a process rewrites every minute to show that it is alive. The file's name says
 * what the process is doing. Ages come from the storage's own clock, so the hosts' clocks need not
 * agree.
 */
final class Heartbeat implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofMinutes(1);
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  private final Storage storage;
  private final String path;
  private final Timer timer;
  private boolean closed;

  Heartbeat(Storage storage, String path) throws IOException {
    this.storage = storage;
    this.path = path;
    try {
      storage.touch(path);
    } catch (IndexException.Unwritable e) {
      throw e;
    } catch (IOException e) {
      // A heartbeat is every writer's first write, so a bad location fails here first.
      throw new IOException("cannot write to " + storage.location() + ": " + e.getMessage(), e);
    }
    timer = new Timer("octex-heartbeat", true);
    timer.schedule(new Renewal(), PERIOD.toMillis(), PERIOD.toMillis());
  }

  /** A name that no other process has. */
  static String token() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  static boolean alive(Storage.Entry heartbeat, Instant now) {
    return heartbeat.modified().plus(LIFETIME).isAfter(now);
  }

  /** Rewrites the file, and returns the storage's time. */
  synchronized Instant renew() throws IOException {
    if (closed) {
      throw new IOException(storage.describe(path) + " was given up");
    }
    return storage.touch(path);
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    try {
      storage.delete(path);
    } catch (IOException e) {
      // The file expires anyway, and failing here would hide the outcome of the owner's work.
    }
  }

  private final class Renewal extends TimerTask {
    @Override
    public void run() {
      try {
        renew();
      } catch (IOException | RuntimeException e) {
        // The next renewal may succeed, and the owner renews once more before it relies on the
        // file.
      }
    }
  }
}

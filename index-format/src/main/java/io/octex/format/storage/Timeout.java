package io.octex.format.storage;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Parallel;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the wait for a file system. Connectors retry a frozen server for a quarter of an hour, and
 * a thread that reads a socket ignores interrupts, so each call runs on another thread, which is
 * abandoned if it takes too long. Safe for many threads.
 */
final class Timeout {
  /** Runs each call on the caller's thread, for as long as it takes. */
  static final Timeout NONE = new Timeout(Duration.ZERO);

  /** A write gets the time limit once more for each so many bytes that it sends. */
  private static final long BYTES_PER_LIMIT = 16 << 20;

  private static final int READ_BYTES = 1 << 18;

  interface Call<T> {
    T run() throws IOException;
  }

  private final Duration limit;

  /** Not shared between storages, since a thread inherits its creator's user and class loader. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          2,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Parallel.daemons("octex-storage"));

  Timeout(Duration limit) {
    this.limit = limit;
  }

  <T> T call(String file, Call<T> call) throws IOException {
    return send(file, 0, call);
  }

  <T> T send(String file, long bytes, Call<T> call) throws IOException {
    if (limit.isZero()) {
      return call.run();
    }
    Duration wait = limit.multipliedBy(1 + bytes / BYTES_PER_LIMIT);
    Future<T> result = threads.submit(call::run);
    try {
      return result.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new StorageTimeoutException(file, wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + file);
    } catch (ExecutionException e) {
      throw causeOf(e);
    } finally {
      result.cancel(true);
    }
  }

  /** What a call on another thread threw. It is thrown from here if it is unchecked. */
  static IOException causeOf(ExecutionException failure) {
    if (failure.getCause() instanceof RuntimeException cause) {
      throw cause;
    }
    if (failure.getCause() instanceof Error cause) {
      throw cause;
    }
    return failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
  }

  /**
   * Opens a stream in which the limit applies to each read, so a large file may take any time in
   * all.
   */
  InputStream open(String file, Call<InputStream> open) throws IOException {
    InputStream in = call(file, open);
    return limit.isZero() ? in : new BufferedInputStream(new BoundedStream(file, in), READ_BYTES);
  }

  private final class BoundedStream extends InputStream {
    private final String file;
    private final InputStream in;
    private @Nullable IOException failure;

    BoundedStream(String file, InputStream in) {
      this.file = file;
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    /**
     * A failure is final: the stream's position is unknown, and an abandoned thread may still be
     * reading it.
     */
    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (failure != null) {
        throw failure;
      }
      try {
        int count = call(file, () -> in.readNBytes(bytes, offset, Math.min(length, READ_BYTES)));
        return count == 0 && length > 0 ? -1 : count;
      } catch (IOException e) {
        failure = e;
        throw e;
      }
    }

    /** Closing can hang too, and nothing that was read depends on its outcome. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
      threads.submit(
          () -> {
            in.close();
            return true;
          });
    }
  }

  /** The limit that the settings ask for. */
  static Duration limitIn(Configuration hadoop) {
    try {
      long millis =
          hadoop.getTimeDuration(
              Storage.TIMEOUT_SETTING, 60, TimeUnit.SECONDS, TimeUnit.MILLISECONDS);
      InvalidInputException.check(millis >= 0, Storage.TIMEOUT_SETTING + " must not be negative");
      return Duration.ofMillis(millis);
    } catch (NumberFormatException e) {
      throw new InvalidInputException(Storage.TIMEOUT_SETTING + " must be a time, such as 90s", e);
    }
  }
}

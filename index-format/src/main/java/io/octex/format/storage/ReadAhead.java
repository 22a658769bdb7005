package io.octex.format.storage;

import io.octex.format.StoredFile;
import io.octex.format.storage.RangeReader.Range;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.conf.Configuration;

/**
 * Fetches a list of files over parallel streams, for one thread that reads them in order. One
 * stream from object storage is slow, but many add up.
 *
 * <p>The files are cut into ranges, and the next few are always being fetched, whichever files they
 * belong to. So one large file gains as much as many small ones, and the reader still sees each
 * file as a plain stream, which it can checksum.
 */
final class ReadAhead implements AutoCloseable {
  static final int RANGE_BYTES = 4 << 20;

  private static final int MAX_STREAMS = 256;

  /**
   * Limits all the loads of a process together to a sixteenth of the heap. Each load may fetch one
   * range without a permit, so none ever waits for another.
   */
  private static final Semaphore EXTRA_RANGES =
      new Semaphore((int) Math.min(1 << 16, Runtime.getRuntime().maxMemory() / 16 / RANGE_BYTES));

  private final RangeReader reader;
  private final int streams;
  private final Deque<Range> waiting = new ArrayDeque<>();

  /** All but the first of these hold a permit. */
  private final Deque<Future<byte[]>> fetching = new ArrayDeque<>();

  /** Not shared between loads, since a thread inherits its creator's user and class loader. */
  private final ExecutorService threads;

  ReadAhead(RangeReader reader, List<StoredFile> files, int streams) {
    this.reader = reader;
    this.streams = streams;
    for (StoredFile file : files) {
      for (long offset = 0; offset < file.bytes(); offset += RANGE_BYTES) {
        waiting.add(new Range(file, offset, (int) Math.min(RANGE_BYTES, file.bytes() - offset)));
      }
    }
    threads = Executors.newFixedThreadPool(streams, Parallel.daemons("octex-read-ahead"));
  }

  /** The number of streams that the settings ask for. */
  static int streamsIn(Configuration hadoop, int byDefault) {
    try {
      int streams = hadoop.getInt(Storage.STREAMS_SETTING, byDefault);
      InvalidInputException.checkRange(Storage.STREAMS_SETTING, streams, 1, MAX_STREAMS);
      return streams;
    } catch (NumberFormatException e) {
      throw new InvalidInputException(Storage.STREAMS_SETTING + " must be a whole number", e);
    }
  }

  /**
   * The contents of the next file in the list. The one before it must have been read to its end.
   */
  InputStream next(StoredFile file) {
    return new InputStream() {
      private ByteBuffer range = ByteBuffer.allocate(0);
      private long left = file.bytes();

      @Override
      public int read() throws IOException {
        return hasMore() ? Byte.toUnsignedInt(range.get()) : -1;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
          return -1;
        }
        int count = Math.min(length, range.remaining());
        range.get(bytes, offset, count);
        return count;
      }

      private boolean hasMore() throws IOException {
        if (!range.hasRemaining() && left > 0) {
          range = ByteBuffer.wrap(take(file));
          left -= range.remaining();
        }
        return range.hasRemaining();
      }
    };
  }

  /** Fetches that are under way end by themselves. Interrupting them could leak their streams. */
  @Override
  public void close() {
    EXTRA_RANGES.release(Math.max(0, fetching.size() - 1));
    fetching.clear();
    threads.shutdown();
  }

  /** A range that failed stays first in line, so that no later read can skip it. */
  private byte[] take(StoredFile file) throws IOException {
    startFetches();
    byte[] bytes;
    try {
      bytes = fetching.element().get();
    } catch (ExecutionException e) {
      throw Timeout.causeOf(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(
          "interrupted while waiting for " + reader.storage().describe(file.path()));
    }
    fetching.remove();
    if (!fetching.isEmpty()) {
      EXTRA_RANGES.release();
    }
    startFetches();
    return bytes;
  }

  private void startFetches() {
    while (!waiting.isEmpty()
        && fetching.size() < streams
        && (fetching.isEmpty() || EXTRA_RANGES.tryAcquire())) {
      Range range = waiting.remove();
      fetching.add(threads.submit(() -> reader.read(range)));
    }
  }
}

package io.octex.runtime.column;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file in {@code java.io.tmpdir} that one thread writes, and that is then mapped for any to read.
 * It loses its name as it is opened, so no crash leaves it behind.
 */
public final class ScratchFile implements AutoCloseable {
  /** The most bytes of one read. Windows overlap by this much, so no read spans two. */
  static final int MAX_READ = 1 << 21;

  private static final int WINDOW_BITS = 30;

  private final Path path;
  private final FileChannel channel;
  private final int windowBits;
  private ByteBuffer[] windows = {};
  private long size;

  public ScratchFile() throws IOException {
    this(WINDOW_BITS);
  }

  ScratchFile(int windowBits) throws IOException {
    this.windowBits = windowBits;
    path = Files.createTempFile("octex-rows-", null);
    channel = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
  }

  long size() {
    return size;
  }

  /** Sets room aside at the end, and returns its address. */
  public long reserve(long bytes) {
    size += bytes;
    return size - bytes;
  }

  /** It throws an {@link UncheckedIOException}, since it is called while other files are parsed. */
  public void write(long address, ByteBuffer bytes) {
    try {
      for (long at = address; bytes.hasRemaining(); ) {
        at += channel.write(bytes, at);
      }
    } catch (IOException e) {
      String folder = path.getParent() + ", which java.io.tmpdir names";
      throw new UncheckedIOException(
          new IOException("cannot copy rows of the index to " + folder + ": " + e, e));
    }
  }

  /** Ends the writing. */
  public void map() throws IOException {
    windows = new ByteBuffer[(int) (size >>> windowBits) + 1];
    for (int window = 0; window < windows.length; window++) {
      long start = (long) window << windowBits;
      windows[window] =
          channel.map(
              FileChannel.MapMode.READ_ONLY,
              start,
              Math.min(size - start, (1L << windowBits) + MAX_READ));
    }
  }

  byte get(long address) {
    return window(address).get(offset(address));
  }

  long getLong(long address) {
    return window(address).getLong(offset(address));
  }

  ByteBuffer slice(long address, int length) {
    return window(address).slice(offset(address), length);
  }

  public void copy(long address, byte[] target, int offset, int length) {
    window(address).get(offset(address), target, offset, length);
  }

  /** Compares stored bytes with others, as unsigned numbers. */
  int compare(long address, int length, ByteBuffer other) {
    ByteBuffer window = window(address);
    int offset = offset(address);
    int shared = Math.min(length, other.limit());
    int at = 0;
    while (at + Long.BYTES <= shared && window.getLong(offset + at) == other.getLong(at)) {
      at += Long.BYTES;
    }
    while (at < shared && window.get(offset + at) == other.get(at)) {
      at++;
    }
    return at == shared
        ? Integer.compare(length, other.limit())
        : Byte.compareUnsigned(window.get(offset + at), other.get(at));
  }

  /** Only the garbage collector can unmap a file, so this empties it to free its space at once. */
  @Override
  public void close() {
    windows = new ByteBuffer[0];
    // An interrupted thread cannot use a channel.
    boolean interrupted = Thread.interrupted();
    try (channel) {
      if (channel.isOpen()) {
        channel.truncate(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private ByteBuffer window(long address) {
    return windows[(int) (address >>> windowBits)];
  }

  private int offset(long address) {
    return (int) address & ((1 << windowBits) - 1);
  }
}

package io.octex.files.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.octex.lattice.data.InvalidInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.arrow.util.AutoCloseables;
import org.apache.hadoop.conf.Configuration;

/**
 * A file that is being read. It closes whatever the reader opens, and tells a damaged file from
 * failing storage. For one thread.
 *
 * <p>Libraries report both with the same exceptions. So {@link FileBytes} marks what storage
 * throws, and {@link #decode} blames everything else on the file.
 */
public final class OpenFile implements Closeable {
  public interface Step<T> {
    T run(OpenFile file) throws IOException;
  }

  private static final int HEAD_BYTES = 256;
  private static final int MAX_LFS_POINTER_BYTES = 1024;

  private final DataFile file;
  private final String formatName;
  private final Configuration hadoop;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  public OpenFile(DataFile file, String formatName, Configuration hadoop) {
    this.file = file;
    this.formatName = formatName;
    this.hadoop = hadoop;
  }

  /** Opens a file, runs one step on it, and closes it. */
  public static <T> T read(DataFile file, String formatName, Configuration hadoop, Step<T> step)
      throws IOException {
    try (OpenFile open = new OpenFile(file, formatName, hadoop)) {
      open.decode(OpenFile::refuseLfsPointer);
      return open.decode(step);
    }
  }

  /** A clone without Git LFS has such a pointer under the name of each large file. */
  private OpenFile refuseLfsPointer() throws IOException {
    if (length() < MAX_LFS_POINTER_BYTES && head().startsWith("version https://git-lfs.")) {
      throw invalid("this is a Git LFS pointer, not the data; fetch that with git lfs pull");
    }
    return this;
  }

  /** The file's first bytes, one to a character, for telling what kind of file it is. */
  public String head() throws IOException {
    return new String(bytes().readNBytes(HEAD_BYTES), ISO_8859_1);
  }

  /**
   * Runs a step that uses the file's bytes. A failure of storage is rethrown as it was, and any
   * other is reported as a damaged file.
   */
  public <T> T decode(Step<T> step) throws IOException {
    try {
      return step.run(this);
    } catch (InvalidInputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      String detail = e.getClass().getSimpleName();
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof FileBytes.StorageFailure failure) {
          throw failure.original();
        }
        if (cause instanceof CharacterCodingException) {
          throw location().invalid("the file is not UTF-8 text; save it as UTF-8", e);
        }
        detail = Objects.requireNonNullElse(cause.getMessage(), detail);
      }
      // A library's message can quote a whole page or schema.
      throw location()
          .invalid(
              String.format("the file is cut off, corrupt or not %s: %.200s", formatName, detail),
              e);
    }
  }

  /** Opens the same file separately, for streams that should be closed before this one is. */
  public OpenFile reopen() {
    return new OpenFile(file, formatName, hadoop);
  }

  /** A new stream with its own position. */
  public FileBytes bytes() throws IOException {
    return own(new FileBytes(file, hadoop));
  }

  /** Closes {@code resource} with the file, before all that was opened earlier. */
  public <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  public Location location() {
    return file.location();
  }

  public long length() {
    return file.length();
  }

  public Configuration hadoop() {
    return hadoop;
  }

  public InvalidInputException invalid(String problem) {
    return location().invalid(problem);
  }

  @Override
  public void close() throws IOException {
    try {
      AutoCloseables.close(owned);
    } catch (FileBytes.StorageFailure e) {
      throw e.original();
    } catch (Exception e) {
      throw new IOException("could not close " + location(), e);
    }
  }
}

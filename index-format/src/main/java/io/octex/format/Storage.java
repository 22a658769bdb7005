package io.octex.format;

import io.octex.lattice.data.InvalidInputException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * The files under an index's root, on any Hadoop file system. A file appears whole or not at all,
 * and is checked whenever it is read. A listing is complete or fails. Safe for many threads.
 */
public final class Storage {
  /** The Hadoop setting for how long a remote file system may take to answer; 0 for no limit. */
  public static final String TIMEOUT_SETTING = "octex.storage.timeout";

  static final int BUFFER_BYTES = 1 << 20;

  /** scheme://key:secret@, as opposed to scheme://host:port/ with an at sign further on. */
  private static final Pattern CREDENTIALS = Pattern.compile("://[^/@:\\[]+:(?!\\d+/)[^@]*@");

  /** Writes a file's contents. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Makes something of a file's contents, which are unchecked until it has returned. */
  public interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  /**
   * A file or folder in a listing.
   *
   * @param modified by the storage's clock
   */
  record Entry(String name, boolean folder, long bytes, Instant modified) {
    boolean isEmptyFile() {
      return !folder && bytes == 0;
    }
  }

  private final FileSystem fileSystem;
  private final Path root;
  private final Duration patience;
  private final Timeout timeout;

  public Storage(String location, Configuration hadoop) throws IOException {
    InvalidInputException.check(!location.isEmpty(), "the index location is empty");
    refuseCredentials(location);
    try {
      Path path = new Path(location);
      FileSystem found = path.getFileSystem(hadoop);
      // The manifest has the checksums, so the local file system's side files would only litter.
      fileSystem = found instanceof LocalFileSystem local ? local.getRaw() : found;
      root = found.makeQualified(path);
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new InvalidInputException(
          location + " is not a usable location: " + e.getMessage() + schemeAdvice(e), e);
    }
    patience = patience(hadoop);
    // A local call that hangs cannot be interrupted, so each would leave a thread behind for good.
    timeout = fileSystem instanceof RawLocalFileSystem ? Timeout.NONE : new Timeout(patience);
  }

  /** What to add to a failure's message if it is about {@code s3://}, which only EMR reads. */
  public static String schemeAdvice(@Nullable Throwable failure) {
    return failure instanceof UnsupportedFileSystemException
            && String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).endsWith("\"s3\"")
        ? "; write s3a:// in place of s3://"
        : "";
  }

  /** How long the storage may take to answer; zero for no limit. */
  public Duration patience() {
    return patience;
  }

  /** Locations appear in messages and logs, so one with a secret in it is refused, unquoted. */
  public static void refuseCredentials(String location) {
    InvalidInputException.check(
        !CREDENTIALS.matcher(location).find(),
        "a location must not hold credentials; give them in the environment or Hadoop's settings");
  }

  /** The root, in a form that means the same on every host. */
  public String location() {
    return root.toString();
  }

  /** A file's full name, for messages. */
  public String describe(String path) {
    return resolve(path).toString();
  }

  /** Writes a file that appears only once it is whole. */
  public StoredFile write(String path, Contents contents) throws IOException {
    try {
      return new WholeWrite(this, fileSystem, path, contents).run();
    } catch (FSError e) {
      throw diskFailure(path, e);
    } catch (IOException e) {
      throw explainWriteFailure(path, e);
    }
  }

  StoredFile write(String path, byte[] bytes) throws IOException {
    return timeout.send(describe(path), bytes.length, () -> write(path, out -> out.write(bytes)));
  }

  /** Parses a file and checks its size and checksum, in one pass. */
  public <T> T read(StoredFile file, Parser<T> parser) throws IOException {
    checkSize(file);
    try (CheckedInputStream in = new CheckedInputStream(open(file.path()), new CRC32C())) {
      T result;
      try {
        result = parser.parse(in);
      } catch (Throwable e) {
        // Damage can make a parser fail in any way, and is then the cause. But a stream that has
        // failed or was interrupted may have lost its place, and says nothing about the file.
        if (!(e instanceof FSError) && !Thread.currentThread().isInterrupted()) {
          checkRest(file, in);
        }
        throw e;
      }
      checkRest(file, in);
      return result;
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(file.path()));
    } catch (FSError e) {
      throw diskFailure(file.path(), e);
    }
  }

  /** Reads a whole file, and says what is wrong with it. */
  public Optional<IndexException> fault(StoredFile file) throws IOException {
    try {
      return read(file, in -> Optional.empty());
    } catch (IndexException e) {
      return Optional.of(e);
    }
  }

  void checkSize(StoredFile file) throws IOException {
    try {
      FileStatus status = status(file.path());
      if (status.getLen() != file.bytes()) {
        throw new IndexException.Corrupt(
            describe(file.path()), "it has " + status.getLen() + " bytes, not " + file.bytes());
      }
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(file.path()));
    }
  }

  /** Reads a small file that has no recorded checksum. */
  byte[] readUnchecked(String path) throws IOException {
    return readUnchecked(path, Integer.MAX_VALUE);
  }

  /** Reads a file's first bytes. */
  byte[] readUnchecked(String path, int limit) throws IOException {
    try (InputStream in = open(path)) {
      return in.readNBytes(limit);
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(path));
    } catch (FSError e) {
      throw diskFailure(path, e);
    }
  }

  /** Writes an empty file, and returns the time that the storage gave it. */
  Instant touch(String path) throws IOException {
    try {
      return timeout.call(
          describe(path),
          () -> {
            fileSystem.create(resolve(path), true).close();
            return Instant.ofEpochMilli(
                fileSystem.getFileStatus(resolve(path)).getModificationTime());
          });
    } catch (IOException e) {
      throw explainWriteFailure(path, e);
    }
  }

  /** Removes a file or a whole folder, if it is there. */
  void delete(String path) throws IOException {
    Path target = resolve(path);
    try {
      if (fileSystem instanceof RawLocalFileSystem local
          && Files.isSymbolicLink(local.pathToFile(target).toPath())) {
        Files.delete(local.pathToFile(target).toPath()); // Hadoop overlooks a link that dangles.
      } else if (timeout.call(
          describe(path), () -> !fileSystem.delete(target, true) && fileSystem.exists(target))) {
        throw new IOException("cannot delete " + describe(path));
      }
    } catch (IOException e) {
      throw explainWriteFailure(path, e);
    }
  }

  /** What a folder holds, by name; nothing if there is no such folder. */
  List<Entry> list(String folder) throws IOException {
    List<Entry> entries =
        fileSystem instanceof RawLocalFileSystem local
            ? listLocal(local, folder)
            : listRemote(folder);
    return entries.stream().sorted(Comparator.comparing(Entry::name)).toList();
  }

  /** The entries with a name of ours. Whatever else is in a folder is left alone. */
  List<Entry> list(String folder, Pattern name) throws IOException {
    return list(folder).stream().filter(entry -> name.matcher(entry.name()).matches()).toList();
  }

  static String checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return hex(checksum);
  }

  static String hex(Checksum checksum) {
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  Path resolve(String path) {
    return new Path(root, path);
  }

  private void checkRest(StoredFile file, CheckedInputStream in) throws IOException {
    in.transferTo(OutputStream.nullOutputStream());
    String found = hex(in.getChecksum());
    if (!found.equals(file.crc32c())) {
      throw new IndexException.Corrupt(
          describe(file.path()), "its checksum is " + found + ", not " + file.crc32c());
    }
  }

  /** The local file system throws an {@code Error} for a full or failing disk. */
  private IOException diskFailure(String path, FSError error) {
    Throwable cause = Objects.requireNonNullElse(error.getCause(), error);
    return new IOException(describe(path) + ": " + cause.getMessage(), cause);
  }

  private IOException explainWriteFailure(String path, IOException failure) {
    boolean lasting =
        failure instanceof AccessDeniedException
            || failure instanceof AccessControlException
            || failure instanceof ParentNotDirectoryException
            || (fileSystem instanceof RawLocalFileSystem local
                && LocalFiles.isUnwritable(local.pathToFile(resolve(path)).toPath()));
    return lasting && !(failure instanceof IndexException)
        ? new IndexException.Unwritable(location(), failure)
        : failure;
  }

  private FileStatus status(String path) throws IOException {
    return timeout.call(describe(path), () -> fileSystem.getFileStatus(resolve(path)));
  }

  private InputStream open(String path) throws IOException {
    return timeout.open(describe(path), () -> fileSystem.open(resolve(path), BUFFER_BYTES));
  }

  private List<Entry> listLocal(RawLocalFileSystem local, String folder) throws IOException {
    try {
      return LocalFiles.list(local.pathToFile(resolve(folder)).toPath());
    } catch (IOException e) {
      throw new IOException("cannot list " + describe(folder) + " (" + e + ")", e);
    }
  }

  private List<Entry> listRemote(String folder) throws IOException {
    try {
      return Arrays.stream(
              timeout.call(describe(folder), () -> fileSystem.listStatus(resolve(folder))))
          .map(
              status ->
                  new Entry(
                      status.getPath().getName(),
                      status.isDirectory(),
                      status.getLen(),
                      Instant.ofEpochMilli(status.getModificationTime())))
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  private static Duration patience(Configuration hadoop) {
    try {
      long millis =
          hadoop.getTimeDuration(TIMEOUT_SETTING, 60, TimeUnit.SECONDS, TimeUnit.MILLISECONDS);
      InvalidInputException.check(millis >= 0, TIMEOUT_SETTING + " must not be negative");
      return Duration.ofMillis(millis);
    } catch (NumberFormatException e) {
      throw new InvalidInputException(TIMEOUT_SETTING + " must be a time, such as 90s", e);
    }
  }
}

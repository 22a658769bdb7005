package io.octex.format;

import io.octex.lattice.data.InvalidInputException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/**
 * The files under an index's root, on any Hadoop file system. A file appears whole or not at all,
 * and is checked whenever it is read. Safe for many threads.
 */
public final class Storage {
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
  record Entry(String name, boolean folder, long bytes, Instant modified) {}

  private final FileSystem fileSystem;
  private final Path root;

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
      throw new InvalidInputException(location + " is not a usable location: " + e.getMessage(), e);
    }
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
    }
  }

  /** Parses a file and checks its size and checksum, in one pass. */
  public <T> T read(StoredFile file, Parser<T> parser) throws IOException {
    FileStatus status = checkSize(file);
    try (CheckedInputStream in =
        new CheckedInputStream(fileSystem.open(status.getPath(), BUFFER_BYTES), new CRC32C())) {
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

  FileStatus checkSize(StoredFile file) throws IOException {
    try {
      FileStatus status = fileSystem.getFileStatus(resolve(file.path()));
      if (status.getLen() != file.bytes()) {
        throw new IndexException.Corrupt(
            describe(file.path()), "it has " + status.getLen() + " bytes, not " + file.bytes());
      }
      return status;
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(file.path()));
    }
  }

  /** Reads a small file that has no recorded checksum. */
  byte[] readUnchecked(String path) throws IOException {
    try (InputStream in = fileSystem.open(resolve(path))) {
      return in.readAllBytes();
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(path));
    } catch (FSError e) {
      throw diskFailure(path, e);
    }
  }

  /** Writes an empty file, and returns the time that the storage gave it. */
  Instant touch(String path) throws IOException {
    fileSystem.create(resolve(path), true).close();
    return Instant.ofEpochMilli(fileSystem.getFileStatus(resolve(path)).getModificationTime());
  }

  /** Removes a file or a whole folder, if it is there. */
  void delete(String path) throws IOException {
    if (!fileSystem.delete(resolve(path), true) && fileSystem.exists(resolve(path))) {
      throw new IOException("cannot delete " + describe(path));
    }
  }

  /** What a folder holds, by name; nothing if there is no such folder. */
  List<Entry> list(String folder) throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(resolve(folder)))
          .map(
              status ->
                  new Entry(
                      status.getPath().getName(),
                      status.isDirectory(),
                      status.getLen(),
                      Instant.ofEpochMilli(status.getModificationTime())))
          .sorted(Comparator.comparing(Entry::name))
          .toList();
    } catch (FileNotFoundException e) {
      if (fileSystem instanceof RawLocalFileSystem local
          && isUnreachable(local.pathToFile(resolve(folder)).toPath())) {
        throw new IOException("cannot list " + describe(folder), e);
      }
      return List.of();
    }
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

  /**
   * Hadoop takes a local folder that it cannot reach, as on a stale NFS mount, for a missing one.
   * If that were believed of the deletes, their ids would come back.
   */
  private static boolean isUnreachable(java.nio.file.Path folder) {
    return !Files.notExists(folder)
        && !Files.exists(folder)
        && Stream.iterate(folder, Objects::nonNull, java.nio.file.Path::getParent)
            .noneMatch(Files::isRegularFile);
  }
}

package io.octex.format.storage;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import io.octex.hadoop.HadoopFileSystems;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.IoFunction;
import io.octex.lattice.data.Parallel;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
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

/**
 * The files under an index's root, on any Hadoop file system. A file appears whole or not at all,
 * and is checked whenever it is read. A listing is complete or fails. Safe for many threads.
 */
public final class Storage {
  /** The Hadoop setting for how long a remote file system may take to answer; 0 for no limit. */
  public static final String TIMEOUT_SETTING = "octex.storage.timeout";

  /** The Hadoop setting for how many streams one load keeps open at once. */
  public static final String STREAMS_SETTING = "octex.storage.streams";

  static final int BUFFER_BYTES = 1 << 20;

  private static final int SMALL_BUFFER_BYTES = 1 << 13;
  private static final int REMOTE_STREAMS = 16;

  /** Writes a file's contents. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Parses a file's contents. Their checksum is verified only after it has returned. */
  public interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  /** As a {@link Parser}, but without a result. */
  public interface Handler {
    void handle(InputStream in) throws IOException;
  }

  /** One of the files of a {@link #readAll}, and what to do with it. */
  public record Read(StoredFile file, Handler handler) {
    private StoredFile parse(InputStream in) throws IOException {
      handler.handle(in);
      return file;
    }
  }

  /**
   * A file or folder in a listing.
   *
   * @param modified by the storage's clock
   */
  public record Entry(String name, boolean folder, long bytes, Instant modified) {
    public boolean isEmptyFile() {
      return !folder && bytes == 0;
    }
  }

  private final Configuration hadoop;
  private final FileSystem fileSystem;
  private final Path root;
  private final Duration limit;
  private final Timeout timeout;
  private final int streams;

  public Storage(String location, Configuration hadoop) throws IOException {
    InvalidInputException.check(!location.isEmpty(), "the index location is empty");
    Locations.refuseCredentials(location);
    this.hadoop = hadoop;
    try {
      Path path = new Path(location);
      FileSystem found = HadoopFileSystems.of(path, hadoop);
      // The manifest has the checksums, so the local file system's side files would only litter.
      fileSystem = found instanceof LocalFileSystem local ? local.getRaw() : found;
      root = found.makeQualified(path);
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new InvalidInputException(
          location + " is not a usable location: " + e.getMessage() + Locations.schemeAdvice(e), e);
    }

    limit = Timeout.limitIn(hadoop);
    // A local call that hangs cannot be interrupted, so each would leave a thread behind for good.
    timeout = fileSystem instanceof RawLocalFileSystem ? Timeout.NONE : new Timeout(limit);
    // Local files come faster over one stream, which saves a copy.
    streams =
        ReadAhead.streamsIn(hadoop, fileSystem instanceof RawLocalFileSystem ? 1 : REMOTE_STREAMS);
  }

  /** The settings with which another process reaches the same files. */
  public Configuration hadoop() {
    return hadoop;
  }

  /** How long the storage may take to answer; zero for no limit. */
  public Duration timeout() {
    return limit;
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
      return new AtomicWrite(this, fileSystem, path, contents).run();
    } catch (FSError e) {
      throw diskFailure(path, e);
    } catch (IOException e) {
      throw explainWriteFailure(path, e);
    }
  }

  public StoredFile write(String path, byte[] bytes) throws IOException {
    return timeout.send(describe(path), bytes.length, () -> write(path, out -> out.write(bytes)));
  }

  /** Parses a file and checks its size and checksum, in one pass. */
  public <T> T read(StoredFile file, Parser<T> parser) throws IOException {
    checkSize(file);
    return new CheckedRead(this, file).parse(() -> open(file.path(), file.bytes()), parser);
  }

  /**
   * Reads files with the same checks as {@link #read}, but fetches them over parallel streams. The
   * handlers run on the calling thread, in order, and the first failure in that order is thrown.
   */
  public void readAll(List<Read> reads) throws IOException {
    if (streams == 1 || reads.isEmpty()) {
      for (Read each : reads) {
        read(each.file(), each::parse);
      }
      return;
    }
    List<StoredFile> files = reads.stream().map(Read::file).toList();
    try (ReadAhead ahead =
        new ReadAhead(new RangeReader(this, fileSystem, timeout), files, streams)) {
      for (Read read : reads) {
        new CheckedRead(this, read.file()).parse(() -> ahead.next(read.file()), read::parse);
      }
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

  public void checkSize(StoredFile file) throws IOException {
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
  public byte[] readUnchecked(String path) throws IOException {
    return readUnchecked(path, Integer.MAX_VALUE);
  }

  /** Reads a file's first bytes. */
  public byte[] readUnchecked(String path, int limit) throws IOException {
    try (InputStream in = open(path, SMALL_BUFFER_BYTES)) {
      return in.readNBytes(limit);
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(describe(path));
    } catch (FSError e) {
      throw diskFailure(path, e);
    }
  }

  /** Writes an empty file, and returns the time that the storage gave it. */
  public Instant touch(String path) throws IOException {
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
  public void delete(String path) throws IOException {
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

  public void deleteAll(List<String> paths) throws IOException {
    each(
        paths,
        path -> {
          delete(path);
          return path;
        });
  }

  /** Does a few small requests for each item, side by side if the storage is remote. */
  public <T, R> List<R> each(List<T> items, IoFunction<T, R> requests) throws IOException {
    if (streams > 1) {
      return Parallel.map(items, requests);
    }
    List<R> results = new ArrayList<>();
    for (T item : items) {
      results.add(requests.apply(item));
    }
    return results;
  }

  /** A new path for a file that is needed for under a day, after which a prune removes it. */
  public static String temporaryArrowPath() {
    return AtomicWrite.temporaryArrowPath();
  }

  /** Removes what writes left behind when they were killed, long before the storage's time now. */
  public void deleteAbandonedWrites(Instant now) throws IOException {
    AtomicWrite.deleteAbandoned(this, now);
  }

  /** What a folder holds, by name; nothing if there is no such folder. */
  public List<Entry> list(String folder) throws IOException {
    return new Listing(fileSystem, timeout, resolve(folder)).entries();
  }

  /** The entries whose names match, so that files which OctEx did not write are left alone. */
  public List<Entry> list(String folder, Pattern name) throws IOException {
    return list(folder).stream().filter(entry -> name.matcher(entry.name()).matches()).toList();
  }

  Path resolve(String path) {
    return new Path(root, path);
  }

  /** The local file system throws an {@code Error} for a full or failing disk. */
  IOException diskFailure(String path, FSError error) {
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

  private InputStream open(String path, long bytes) throws IOException {
    int buffer = (int) Math.min(BUFFER_BYTES, bytes + 1);
    return timeout.open(describe(path), () -> fileSystem.open(resolve(path), buffer));
  }
}

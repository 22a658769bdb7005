package io.octex.format.storage;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;

/** Writes one file so that it appears whole or not at all. */
record AtomicWrite(Storage storage, FileSystem fileSystem, String path, Storage.Contents contents) {
  /** The folder of files that are being written. */
  private static final String STAGING = "staging";

  /** Ends the names of staged files, so that a prune can tell them from other people's files. */
  private static final String STAGED_SUFFIX = ".octex";

  private static final Pattern STAGED =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(\\.octex|-octex\\.arrow)");

  /** Far longer than any one file takes to write. */
  private static final Duration STAGED_LIFETIME = Duration.ofDays(1);

  static String temporaryArrowPath() {
    return STAGING + "/" + UUID.randomUUID() + "-octex.arrow";
  }

  /** Removes the staged files that killed writers left behind. */
  static void deleteAbandoned(Storage storage, Instant now) throws IOException {
    for (Storage.Entry file : storage.list(STAGING, STAGED)) {
      if (file.modified().plus(STAGED_LIFETIME).isBefore(now)) {
        storage.delete(STAGING + "/" + file.name());
      }
    }
  }

  StoredFile run() throws IOException {
    Path target = storage.resolve(path);
    return fileSystem.hasPathCapability(target, CommonPathCapabilities.ABORTABLE_STREAM)
        ? upload(target)
        : stage(target);
  }

  /** On S3 a rename copies, but an object appears at its close unless it was aborted. */
  private StoredFile upload(Path target) throws IOException {
    try (FSDataOutputStream out = fileSystem.create(target, true)) {
      try {
        return fill(out);
      } catch (Throwable e) {
        out.abort();
        throw e;
      }
    }
  }

  private StoredFile stage(Path target) throws IOException {
    Path staged = storage.resolve(STAGING + "/" + UUID.randomUUID() + STAGED_SUFFIX);
    try {
      StoredFile file;
      try (FSDataOutputStream out = fileSystem.create(staged, true)) {
        file = fill(out);
      }
      moveIntoPlace(staged, target, file);
      return file;
    } catch (Throwable e) {
      try {
        fileSystem.delete(staged, false);
      } catch (IOException cleanup) {
        e.addSuppressed(cleanup);
      }
      throw e;
    }
  }

  private StoredFile fill(FSDataOutputStream out) throws IOException {
    CheckedOutputStream checked = new CheckedOutputStream(out, new CRC32C());
    OutputStream buffered =
        new BufferedOutputStream(checked, Storage.BUFFER_BYTES) {
          // Spark interrupts the slower of two attempts at a task, and an interrupted channel
          // closes its stream. On S3, closing would publish half a file over the faster attempt's
          // whole one.
          @Override
          public void close() {}
        };
    contents.writeTo(buffered);
    buffered.flush();
    if (out.hasCapability(StreamCapabilities.HSYNC)) {
      out.hsync(); // Otherwise a commit could survive a crash that its files do not.
    }
    return new StoredFile(path, out.getPos(), Checksums.hex(checked.getChecksum()));
  }

  /**
   * HDFS does not rename over an existing file. If another attempt has stored the same bytes, a
   * reader may be using that file, so it is kept; only a corrupt one is replaced.
   */
  private void moveIntoPlace(Path staged, Path target, StoredFile file) throws IOException {
    fileSystem.mkdirs(target.getParent());
    if (rename(staged, target)) {
      return;
    }
    Optional<IndexException> fault = storage.fault(file);
    if (fault.isEmpty()) {
      fileSystem.delete(staged, false);
      return;
    }
    if (fault.get() instanceof IndexException.Corrupt) {
      fileSystem.delete(target, false);
    }
    if (!rename(staged, target)) {
      throw new IOException("cannot rename " + staged + " to " + target);
    }
  }

  private boolean rename(Path source, Path target) throws IOException {
    try {
      return fileSystem.rename(source, target);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }
}

package io.octex.format.storage;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;

/** Reads a range of a stored file over a stream of its own. Safe for many threads. */
record RangeReader(Storage storage, FileSystem fileSystem, Timeout timeout) {
  record Range(StoredFile file, long offset, int length) {}

  /** A file's first range also checks the file's size. */
  byte[] read(Range range) throws IOException {
    if (range.offset() == 0) {
      storage.checkSize(range.file());
    }
    String name = storage.describe(range.file().path());
    byte[] bytes = new byte[range.length()];
    try (InputStream in = timeout.open(name, () -> open(range))) {
      if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new IndexException.Corrupt(name, "it was cut short while it was being read");
      }
    }
    return bytes;
  }

  /**
   * With these hints, S3A sends one request for exactly the range. Without them it would first ask
   * for the file's length, then request all the rest of the file, and drop the connection at the
   * range's end.
   */
  private InputStream open(Range range) throws IOException {
    FSDataInputStream in =
        FutureIO.awaitFuture(
            fileSystem
                .openFile(storage.resolve(range.file().path()))
                .optLong(FS_OPTION_OPENFILE_LENGTH, range.file().bytes())
                .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                .build());
    try {
      if (in.hasCapability(StreamCapabilities.READAHEAD)) {
        in.setReadahead((long) range.length());
      }
      in.seek(range.offset());
      return in;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }
}

package io.octex.format.storage;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.fs.FSError;

/** Parses one stored file, and verifies its checksum in the same pass. */
record CheckedRead(Storage storage, StoredFile file) {
  <T> T parse(Timeout.Call<InputStream> stream, Storage.Parser<T> parser) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(stream.run(), new CRC32C())) {
      T result;
      try {
        result = parser.parse(in);
      } catch (Throwable e) {
        // A damaged file can make a parser fail in any way, so the checksum is tried first and
        // reported as the cause. That is skipped after a disk failure or an interrupt, when the
        // stream may have dropped bytes and the checksum would blame an intact file.
        if (!(e instanceof FSError) && !Thread.currentThread().isInterrupted()) {
          checkRest(in);
        }
        throw e;
      }
      checkRest(in);
      return result;
    } catch (FileNotFoundException e) {
      throw new IndexException.Missing(storage.describe(file.path()));
    } catch (FSError e) {
      throw storage.diskFailure(file.path(), e);
    }
  }

  private void checkRest(CheckedInputStream in) throws IOException {
    in.transferTo(OutputStream.nullOutputStream());
    String found = Checksums.hex(in.getChecksum());
    if (!found.equals(file.crc32c())) {
      throw new IndexException.Corrupt(
          storage.describe(file.path()), "its checksum is " + found + ", not " + file.crc32c());
    }
  }
}

package io.octex.format.storage;

import io.octex.format.storage.Storage.Entry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Lists one folder, completely or not at all. */
record Listing(FileSystem fileSystem, Timeout timeout, Path folder) {
  /** In name order; nothing if there is no such folder. */
  List<Entry> entries() throws IOException {
    List<Entry> entries =
        fileSystem instanceof RawLocalFileSystem local ? listLocal(local) : listRemote();
    return entries.stream().sorted(Comparator.comparing(Entry::name)).toList();
  }

  private List<Entry> listLocal(RawLocalFileSystem local) throws IOException {
    try {
      return LocalFiles.list(local.pathToFile(folder).toPath());
    } catch (IOException e) {
      throw new IOException("cannot list " + folder + " (" + e + ")", e);
    }
  }

  private List<Entry> listRemote() throws IOException {
    try {
      return Arrays.stream(timeout.call(folder.toString(), () -> fileSystem.listStatus(folder)))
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
}

package io.octex.python;

import io.octex.format.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies of Python's temporary files that a cluster's executors can read. They lie in the index's
 * folder, since that is the one place which all are known to reach. A DataFrame would not do, as
 * Spark lacks some of Arrow's types, and positions.
 */
final class SharedCopies implements AutoCloseable {
  private final Storage storage;
  private final List<String> temporary;

  /** Each copy's path in the storage, and its original. */
  private final Map<String, String> originals = new HashMap<>();

  /** The temporary files are given as {@code file:} and a path. */
  SharedCopies(Storage storage, List<String> temporary) {
    this.storage = storage;
    this.temporary = temporary;
  }

  /** The location of a copy if the source is one of the temporary files, and else the source. */
  Object shared(Object source) throws IOException {
    if (!(source instanceof String original) || !temporary.contains(original)) {
      return source;
    }
    String path = Storage.temporaryArrowPath();
    originals.put(path, original);
    storage.write(path, out -> Files.copy(Path.of(plain(original)), out));
    return storage.describe(path);
  }

  /** A message about the copies, as one about their originals. */
  String aboutOriginals(String message) {
    String rewritten = message;
    for (Map.Entry<String, String> copy : originals.entrySet()) {
      rewritten = rewritten.replace(plain(storage.describe(copy.getKey())), plain(copy.getValue()));
    }
    return rewritten;
  }

  @Override
  public void close() throws IOException {
    Thread.interrupted(); // After Ctrl-C, the storage would refuse to delete.
    for (String path : originals.keySet()) {
      storage.delete(path);
    }
  }

  /** Messages name a local file by its path alone. */
  private static String plain(String location) {
    return location.replaceFirst("^file:", "");
  }
}

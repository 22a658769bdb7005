package io.octex.format.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Lists local files without Hadoop, which reports whatever it cannot reach as absent: a dangling
 * link, the files of a folder that may not be searched, a stale NFS mount. If deletes were taken
 * for absent, their ids would come back.
 */
final class LocalFiles {
  private LocalFiles() {}

  /** All that a folder holds, or nothing if it is certain that there is no such folder. */
  static List<Storage.Entry> list(Path folder) throws IOException {
    // This comes first, because another writer may make the folder at any moment.
    if (isAbsent(folder)) {
      return List.of();
    }
    List<Storage.Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        try {
          entries.add(describe(file));
        } catch (NoSuchFileException e) {
          // It was removed after its name was read.
        }
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    } catch (NoSuchFileException e) {
      if (!isAbsent(folder)) {
        throw e;
      }
    }
    return entries;
  }

  /**
   * Whether creating this file fails for a lasting reason, such as permissions, and not for a
   * passing one, such as a full disk.
   */
  static boolean isUnwritable(Path file) {
    Path folder = nearestPresent(file.resolveSibling("."));
    return !Files.isDirectory(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder);
  }

  /** A dangling link is listed as itself, and fails when it is read. */
  private static Storage.Entry describe(Path file) throws IOException {
    BasicFileAttributes found =
        Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (found.isSymbolicLink() && Files.exists(file)) {
      found = Files.readAttributes(file, BasicFileAttributes.class);
    }
    return new Storage.Entry(
        String.valueOf(file.getFileName()),
        found.isDirectory(),
        found.size(),
        Instant.ofEpochMilli(found.lastModifiedTime().toMillis()));
  }

  private static boolean isAbsent(Path folder) {
    Path present = nearestPresent(folder);
    return Files.notExists(folder, NOFOLLOW_LINKS)
        || (!present.equals(folder) && Files.isRegularFile(present));
  }

  private static Path nearestPresent(Path file) {
    return Stream.iterate(file, Objects::nonNull, Path::getParent)
        .filter(path -> Files.exists(path, NOFOLLOW_LINKS))
        .findFirst()
        .orElse(file);
  }
}

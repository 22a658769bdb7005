package io.octex.files.io;

import io.octex.hadoop.HadoopFileSystems;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** A fully qualified path on a Hadoop file system, which may or may not exist. */
public record Location(Path path) implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  /** Text without a scheme, such as {@code run:1.fbin}, is a path on the default file system. */
  public static Location parse(String text, Configuration hadoop) throws IOException {
    try {
      Path path = SCHEME.matcher(text).lookingAt() ? new Path(text) : new Path(null, null, text);
      return new Location(HadoopFileSystems.of(path, hadoop).makeQualified(path));
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new InvalidInputException("'" + text + "' is not a usable path: " + e.getMessage(), e);
    }
  }

  /** Local checksums are left out: they litter folders, and fail on a name that holds a colon. */
  public FileSystem fileSystem(Configuration hadoop) throws IOException {
    FileSystem fileSystem = HadoopFileSystems.of(path, hadoop);
    return fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem;
  }

  public Location child(String name) {
    return new Location(new Path(path, new Path(null, null, name)));
  }

  public boolean hasExtension(String extension) {
    return path.getName().toLowerCase(Locale.ROOT).endsWith(extension);
  }

  public Optional<FileStatus> status(Configuration hadoop) throws IOException {
    try {
      return Optional.of(fileSystem(hadoop).getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Hadoop takes a device or a pipe for an empty file. */
  public boolean isPlainFile(FileStatus status, Configuration hadoop) throws IOException {
    return fileSystem(hadoop) instanceof RawLocalFileSystem local
        ? local.pathToFile(path).isFile()
        : status.isFile();
  }

  /** The error for a user's mistake at this location. */
  public InvalidInputException invalid(String problem) {
    return new InvalidInputException(oneLine(this + ": " + problem));
  }

  public InvalidInputException invalid(String problem, Throwable cause) {
    return new InvalidInputException(oneLine(this + ": " + problem), cause);
  }

  public void checkDimension(long dimension) {
    if (dimension < 1 || dimension > Limits.MAX_DIMENSION) {
      throw invalid(
          "the dimension must be between 1 and " + Limits.MAX_DIMENSION + ", not " + dimension);
    }
  }

  /** Messages quote names and ids, which may hold line breaks or a terminal's control codes. */
  public static String oneLine(String message) {
    return message.replaceAll("\\s*[\\p{Cc}\\v]\\s*", " ");
  }

  /** The location as messages name it. */
  @Override
  public String toString() {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }
}

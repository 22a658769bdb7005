package io.octex.files.io;

import java.io.Serializable;
import org.apache.hadoop.fs.FileStatus;

/** A file that exists, with the length in bytes that it had when it was found. */
public record DataFile(Location location, long length) implements Serializable {
  public static DataFile of(FileStatus status) {
    return new DataFile(new Location(status.getPath()), status.getLen());
  }
}

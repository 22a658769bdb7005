package io.octex.format.storage;

import io.octex.lattice.data.InvalidInputException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/** Checks of the locations that users give, and advice about them. */
public final class Locations {
  /** Matches scheme://key:secret@, but not scheme://host:port/ with an at sign further on. */
  private static final Pattern CREDENTIALS = Pattern.compile("://[^/@:\\[]+:(?!\\d+/)[^@]*@");

  private Locations() {}

  /**
   * Refuses a location that holds a secret, since locations appear in messages and logs. The error
   * does not quote it.
   */
  public static void refuseCredentials(String location) {
    InvalidInputException.check(
        !CREDENTIALS.matcher(location).find(),
        "a location must not hold credentials; give them in the environment or Hadoop's settings");
  }

  /** What to add to a failure's message if it is about {@code s3://}, which only EMR reads. */
  public static String schemeAdvice(@Nullable Throwable failure) {
    return failure instanceof UnsupportedFileSystemException
            && String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).endsWith("\"s3\"")
        ? "; write s3a:// in place of s3://"
        : "";
  }
}

package io.octex.format.storage;

import io.octex.lattice.data.InvalidInputException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/** Checks of the locations that users give, and advice about them. */
public final class Locations {
  /** scheme://key:secret@, as opposed to scheme://host:port/ with an at sign further on. */
  private static final Pattern CREDENTIALS = Pattern.compile("://[^/@:\\[]+:(?!\\d+/)[^@]*@");

  private Locations() {}

  /** Locations appear in messages and logs, so one with a secret in it is refused, unquoted. */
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

package io.octex.format.storage;

import java.io.IOException;
import java.time.Duration;

/** The storage did not answer in time. The call may still take effect. */
public final class StorageTimeoutException extends IOException {
  private static final long serialVersionUID = 1;

  StorageTimeoutException(String file, Duration wait) {
    super(file + ": the storage did not answer within " + wait.toSeconds() + " seconds");
  }
}

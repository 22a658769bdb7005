package io.octex.builder;

import java.time.Duration;

/** Follows a build. Calls come one at a time, but not all from the caller's thread. */
public interface Progress {
  Progress NONE = (stage, time) -> {};

  void finished(String stage, Duration time);

  /** Is called several times a second. {@code tasks} is 0 while only the driver is at work. */
  default void running(String stage, Duration time, int tasksDone, int tasks) {}
}

package io.octex.format.settle;

import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which upserts were made before a build started, and how fresh its input is. Take it before the
 * input is opened.
 */
public final class BuildStart {
  private final ChangeLog log;
  private final @Nullable Instant inputAsOf;

  private BuildStart(ChangeLog log, @Nullable Instant inputAsOf) {
    this.log = log;
    this.inputAsOf = inputAsOf;
  }

  /**
   * Only reads.
   *
   * @param inputAsOf the input has every change that was upserted before this time, which may lie
   *     in the future; null if that is not known
   */
  public static BuildStart now(Storage storage, @Nullable Instant inputAsOf) throws IOException {
    return new BuildStart(ChangeLog.unread(storage).refresh(), inputAsOf);
  }

  public Storage storage() {
    return log.files().storage();
  }

  ChangeLog log() {
    return log;
  }

  boolean knowsFreshness() {
    return inputAsOf != null;
  }

  /** It goes by what had landed, so no clock is involved. */
  boolean follows(Change change) {
    return log.covered().contains(change.sequence());
  }

  /** Whether the user has said that the input may lack a change. */
  boolean inputPrecedes(Change change) {
    return inputAsOf != null && !change.time().isBefore(inputAsOf);
  }

  /** Whether the user has said that the input is newer than a change. */
  boolean inputFollows(Change change) {
    return inputAsOf != null && follows(change) && change.time().isBefore(inputAsOf);
  }
}

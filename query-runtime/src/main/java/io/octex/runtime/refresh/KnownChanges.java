package io.octex.runtime.refresh;

import io.octex.format.changes.Changes;
import io.octex.format.changes.Upserts;
import io.octex.format.deletes.KnownDeletes;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What has been read of the deletes and the log, and what the two come to for one build.
 *
 * @param upserts null if the changes were given, and are not followed
 */
record KnownChanges(KnownDeletes deletes, @Nullable Upserts upserts, Changes inForce) {
  static KnownChanges of(KnownDeletes deletes, Upserts upserts) {
    return new KnownChanges(deletes, upserts, upserts.with(deletes));
  }

  static KnownChanges given(Changes changes) {
    return new KnownChanges(KnownDeletes.NONE, null, changes);
  }

  /** Takes deletes that have just been read, and then reads what is new in the log. */
  KnownChanges refresh(KnownDeletes next) throws IOException {
    return with(next, Objects.requireNonNull(upserts).refresh());
  }

  /**
   * Hides more rows, and brings none back. An undo counts only with a log that was read after it,
   * since a prune may have erased the rows in between.
   */
  KnownChanges narrowed(KnownDeletes later) {
    return with(later.plus(deletes), Objects.requireNonNull(upserts));
  }

  /** See {@link Upserts#lessOutdated}. */
  KnownChanges lessOutdated() throws IOException {
    return with(deletes, Objects.requireNonNull(upserts).lessOutdated());
  }

  KnownChanges lessOutdatedBy(KnownChanges later) {
    return with(
        deletes,
        Objects.requireNonNull(upserts).lessOutdatedBy(Objects.requireNonNull(later.upserts)));
  }

  private KnownChanges with(KnownDeletes nextDeletes, Upserts nextUpserts) {
    return nextUpserts.equals(upserts)
            && nextDeletes.includes(deletes)
            && deletes.includes(nextDeletes)
        ? new KnownChanges(nextDeletes, upserts, inForce)
        : of(nextDeletes, nextUpserts);
  }
}

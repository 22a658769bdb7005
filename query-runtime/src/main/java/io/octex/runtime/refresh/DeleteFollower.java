package io.octex.runtime.refresh;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Brings new and undone deletes into the current snapshot. It goes on while a new version loads,
 * which can take minutes.
 */
final class DeleteFollower {
  private final Storage storage;
  private final CurrentSnapshot current;
  private final RefreshHistory history = new RefreshHistory();
  private boolean stopped;

  DeleteFollower(Storage storage, CurrentSnapshot current) {
    this.storage = storage;
    this.current = current;
  }

  RefreshHistory history() {
    return history;
  }

  /** Failures go into the history, errors too: a scheduled task that throws is never run again. */
  synchronized void refresh() {
    if (!stopped) {
      history.run(this::follow);
    }
  }

  /** Waits for the refresh under way, and allows no more. */
  synchronized void stop() {
    stopped = true;
  }

  /** A hung mount gives no error to report, so a refresh that takes too long counts as one. */
  Optional<String> overdue() {
    return history.isOverdue(storage.timeout())
        ? Optional.of(
            "reading the deletes of "
                + storage.location()
                + " has taken more than "
                + storage.timeout().toSeconds()
                + " seconds")
        : Optional.empty();
  }

  private void follow(List<String> reasons) {
    try {
      KnownDeletes deletes =
          current
              .update(now -> now.withDeletes(now.deletes().refresh(new Deletes(storage))))
              .deletes();
      deletes.unread().forEach(fault -> reasons.add(history.count(fault)));
      if (!deletes.lost().isEmpty()) {
        reasons.add(
            deletes.lost().size()
                + " delete(s), such as "
                + deletes.lost().get(0)
                + ", are gone from "
                + storage.location()
                + " but were not undone; their ids stay hidden until a restart, so restore the files");
      }
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(history.count(e));
    }
  }
}

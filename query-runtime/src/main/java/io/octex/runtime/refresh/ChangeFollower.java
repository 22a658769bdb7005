package io.octex.runtime.refresh;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Brings new upserts, and new and undone deletes, into the current snapshot, and into the former
 * build while a router holds that. It goes on while a new version loads, which can take minutes.
 */
final class ChangeFollower {
  private final Storage storage;
  private final CurrentSnapshot current;
  private final RefreshHistory history = new RefreshHistory();
  private boolean stopped;

  ChangeFollower(Storage storage, CurrentSnapshot current) {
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
            "reading the deletes and upserts of "
                + storage.location()
                + " has taken more than "
                + storage.timeout().toSeconds()
                + " seconds")
        : Optional.empty();
  }

  private void follow(List<String> reasons) {
    try {
      current.kept().freeIdle();
      current.updateFormer(former -> refreshed(former, reasons));
      KnownDeletes deletes = current.update(now -> refreshed(now, reasons)).changes().deletes();
      current.kept().freeIdle();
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

  /** Deletes take effect even if the log cannot be read, or its rows do not fit. */
  private Snapshot refreshed(Snapshot now, List<String> reasons) throws IOException {
    KnownDeletes deletes = now.changes().deletes().refresh(new Deletes(storage));
    try {
      return now.withChanges(now.changes().refresh(deletes));
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(history.count(e));
      return now.withChanges(now.changes().withDeletes(deletes));
    }
  }
}

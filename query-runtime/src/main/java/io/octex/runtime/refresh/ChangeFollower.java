package io.octex.runtime.refresh;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.storage.Storage;
import io.octex.format.view.Changes;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Brings new upserts, and new and undone deletes, into the current snapshot, and into the former
 * build while a router holds that. It goes on while a new version loads, which can take minutes.
 */
final class ChangeFollower {
  /** Routers move on well within this time, unless some shard group cannot. */
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Storage storage;
  private final Snapshots snapshots;
  private final Refreshes history = new Refreshes();
  private final Duration patience;

  /** Since when each earlier state has been behind, by {@link System#nanoTime}. */
  private final Map<String, Long> behindSince = new HashMap<>();

  ChangeFollower(Storage storage, Snapshots snapshots, Duration patience) {
    this.patience = patience;
    this.storage = storage;
    this.snapshots = snapshots;
  }

  Refreshes history() {
    return history;
  }

  void refresh() {
    history.run(this::follow);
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
      snapshots.freeIdle();
      snapshots.updateFormer(former -> refreshed(former, reasons));
      KnownDeletes deletes = snapshots.update(now -> refreshed(now, reasons)).changes().deletes();
      narrowEarlierStates();
      snapshots.freeIdle();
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
    } catch (IOException e) {
      reasons.add(history.count(e));
    }
  }

  /** Deleted and replaced rows are hidden even if the new rows cannot be read, or do not fit. */
  private Snapshot refreshed(Snapshot now, List<String> reasons) throws IOException {
    KnownDeletes deletes = now.changes().deletes().refresh(new Deletes(storage));
    try {
      return now.changes().refresh(deletes, now::withChanges);
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(history.count(e));
    }
    Changes narrowed = now.changes().narrowed(deletes);
    try {
      return now.withChanges(narrowed.lessOutdated());
    } catch (IOException | RuntimeException | Error e) {
      return now.withChanges(narrowed); // Not even the keys can be read, as was reported above.
    }
  }

  /**
   * A delete applies at once to the states that routers hold. What upserts have replaced stays for
   * a while, so that a row does not vanish between two states.
   */
  private void narrowEarlierStates() throws IOException {
    Map<Snapshot, Snapshot> earlier = snapshots.earlier();
    behindSince.keySet().retainAll(earlier.keySet().stream().map(Snapshot::state).toList());
    long now = System.nanoTime();
    for (Map.Entry<Snapshot, Snapshot> each : earlier.entrySet()) {
      Snapshot held = each.getKey();
      Changes newest = each.getValue().changes();
      Changes fewer = held.changes().narrowed(newest.deletes());
      boolean overdue =
          now - behindSince.computeIfAbsent(held.state(), state -> now) >= patience.toNanos();
      snapshots.narrow(held, old -> old.narrowedTo(overdue ? fewer.lessOutdatedBy(newest) : fewer));
    }
  }
}

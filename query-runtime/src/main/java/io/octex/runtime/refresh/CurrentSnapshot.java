package io.octex.runtime.refresh;

import io.octex.runtime.segment.LoadedVersion;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/**
 * The snapshot that new searches get. Reading it takes no lock, and changes are made one at a time.
 * It owns the versions of the snapshots that it has held.
 */
final class CurrentSnapshot {
  /** Makes the next snapshot from the current one. It may read from storage. */
  interface Change {
    Snapshot apply(Snapshot current) throws IOException;
  }

  /** The versions that no new search gets, and that are yet to be freed. */
  private final Queue<LoadedVersion> retired = new ConcurrentLinkedQueue<>();

  private volatile Snapshot snapshot;

  CurrentSnapshot(Snapshot first) {
    snapshot = first;
  }

  Snapshot get() {
    return snapshot;
  }

  synchronized Snapshot update(Change change) throws IOException {
    LoadedVersion old = snapshot.version();
    snapshot = change.apply(snapshot);
    if (!snapshot.version().equals(old)) {
      retired.add(old);
    }
    return snapshot;
  }

  /**
   * Frees the retired versions whose searches have ended. It waits for none, so a long search holds
   * up no delete.
   */
  void freeIdle() {
    free(LoadedVersion::isIdle);
  }

  /** Waits for the searches of all retired versions, and frees them. */
  void freeRetired() {
    free(version -> true);
  }

  private void free(Predicate<LoadedVersion> due) {
    for (LoadedVersion version : List.copyOf(retired)) {
      if (due.test(version) && retired.remove(version)) {
        version.close();
      }
    }
  }
}

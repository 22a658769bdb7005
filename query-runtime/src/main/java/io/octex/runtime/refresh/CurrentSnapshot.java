package io.octex.runtime.refresh;

import io.octex.format.history.Commit;
import java.io.IOException;
import java.time.Instant;

/**
 * The snapshot that new searches get. Reading it takes no lock, and changes are made one at a time.
 */
final class CurrentSnapshot {
  /** Makes the next snapshot from the newest one of a build. It may read from storage. */
  interface Change {
    Snapshot apply(Snapshot current) throws IOException;
  }

  private final KeptSnapshots kept;

  CurrentSnapshot(Snapshot first) {
    kept = new KeptSnapshots(first);
  }

  Snapshot get() {
    return kept.current();
  }

  KeptSnapshots kept() {
    return kept;
  }

  synchronized Snapshot update(Change change) throws IOException {
    Snapshot next = change.apply(get());
    kept.advance(next);
    return next;
  }

  /** Changes the former build, if a router still holds one. */
  synchronized void updateFormer(Change change) throws IOException {
    Snapshot former = kept.former().orElse(null);
    // Its hold may end meanwhile, and its memory must outlast the change.
    if (former != null && former.version().retain()) {
      try {
        kept.follow(change.apply(former));
      } finally {
        former.version().release();
      }
    }
  }

  /** Makes a commit's build current without loading it, if it is the former one. */
  synchronized boolean returnTo(Commit commit) {
    return kept.returnTo(commit.build(), Instant.parse(commit.time()));
  }

  /** Leaves only one build in memory, and waits for the searches of the other. */
  void makeRoom() {
    synchronized (this) {
      kept.keepOneBuild();
    }
    kept.freeRetired();
  }
}

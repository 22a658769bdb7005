package io.octex.runtime.refresh;

import java.io.IOException;

/**
 * The snapshot that new searches get. Reading it takes no lock, and changes are made one at a time.
 */
final class CurrentSnapshot {
  /** Makes the next snapshot from the current one. It may read from storage. */
  interface Change {
    Snapshot apply(Snapshot current) throws IOException;
  }

  private volatile Snapshot snapshot;

  CurrentSnapshot(Snapshot first) {
    snapshot = first;
  }

  Snapshot get() {
    return snapshot;
  }

  synchronized Snapshot update(Change change) throws IOException {
    snapshot = change.apply(snapshot);
    return snapshot;
  }
}

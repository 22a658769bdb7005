package io.octex.runtime;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.view.Changes;
import io.octex.format.view.Delta;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;

/**
 * The deletes and upserts of one build at one moment. Runtimes that are opened {@link
 * OpenOptions#withChanges with them} all see the same rows, whenever they open. It holds the
 * upserted rows themselves, since the log keeps no earlier states.
 */
public final class PinnedChanges implements Serializable {
  private static final long serialVersionUID = 1;

  private final String build;
  private final Delta changes;

  private PinnedChanges(String build, Delta changes) {
    this.build = build;
    this.changes = changes;
  }

  /** Reads them as they are now. It loads none of the build's shards. */
  public static PinnedChanges read(String location, String build, Configuration hadoop)
      throws IOException {
    Storage storage = new Storage(location, hadoop);
    Version version = Version.named(storage, build);
    KnownDeletes deletes = KnownDeletes.NONE.refresh(new Deletes(storage)).requireAllRead();
    Changes none = Changes.none(version);
    return new PinnedChanges(build, none.refresh(deletes, now -> now.since(none).inMemory()));
  }

  public String build() {
    return build;
  }

  /** As {@link Answer#place}. */
  public String place() {
    return changes.place().toString();
  }

  Delta changes() {
    return changes;
  }
}

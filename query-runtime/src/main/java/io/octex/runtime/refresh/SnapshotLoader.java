package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Commit;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.view.Changes;
import io.octex.format.view.Delta;
import io.octex.lattice.data.IoFunction;
import io.octex.runtime.audit.AuditThread;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.segment.LoadedBuild;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of a snapshot from storage.
 *
 * @param pinned whether the user named a build, in place of following the live version
 * @param given the changes of that build, if they are not to be read from storage
 * @param audits whether the effort is learned from all searches
 */
public record SnapshotLoader(
    Storage storage,
    Engines engines,
    boolean pinned,
    @Nullable Delta given,
    boolean audits,
    AuditThread auditThread) {
  /**
   * Loads a version with all changes up to now.
   *
   * @param known the deletes that have been read so far
   * @param prepare readies the built shards for searches
   */
  Snapshot load(
      Version stored, @Nullable Commit commit, KnownDeletes known, Consumer<LoadedBuild> prepare)
      throws IOException {
    // The changes are read before the long load too, so that a fault in them shows at once.
    Changes none = Changes.none(stored);
    Changes early =
        given == null ? none.refresh(deletesFor(stored.manifest(), known), read -> read) : none;
    return succeeding(
        Segments.load(stored, engines),
        rows -> {
          prepare.accept(rows.build());
          Instant published = commit == null ? null : Instant.parse(commit.time());
          Snapshot plain = Snapshot.of(stored, rows, published, new Audits(auditThread, audits));
          return given == null
              ? early.refresh(deletesFor(stored.manifest(), early.deletes()), plain::withChanges)
              : plain.after(none, given);
        });
  }

  /**
   * Gives a snapshot that is not yet served these deletes, and all changes since. It takes over its
   * segments.
   */
  Snapshot catchUp(Snapshot loaded, KnownDeletes known) throws IOException {
    return succeeding(
        loaded.rows(),
        rows ->
            loaded.changes().refresh(deletesFor(loaded.manifest(), known), loaded::withChanges));
  }

  /** Says so if the build has too few shards for this shard group to get one. */
  static Optional<String> emptyShardGroup(Manifest build, LoadOptions options) {
    int shards = build.shards().size();
    return options.shardGroup() < shards
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "shard group %d/%d is empty, since build %s has %d shard(s); use at most %d group(s)",
                options.shardGroup(),
                options.shardGroups(),
                build.build(),
                shards,
                shards));
  }

  /** The deletes as they stand now. It throws if the build may not be served with them. */
  private KnownDeletes deletesFor(Manifest build, KnownDeletes known) throws IOException {
    KnownDeletes deletes = known.refresh(new Deletes(storage)).requireAllRead();
    if (!pinned) {
      deletes.requireAllApply(build);
    }
    return deletes;
  }

  /** Closes segments that no search has, unless a step makes a snapshot of these very ones. */
  private static Snapshot succeeding(Segments rows, IoFunction<Segments, Snapshot> step)
      throws IOException {
    Snapshot next = null;
    try {
      next = step.apply(rows);
      return next;
    } finally {
      if (next == null || !next.rows().equals(rows)) {
        rows.close();
      }
    }
  }
}

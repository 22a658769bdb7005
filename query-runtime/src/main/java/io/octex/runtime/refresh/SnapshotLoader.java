package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Calibrations;
import io.octex.format.history.Commit;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.search.SearchCounters;
import io.octex.runtime.segment.LoadedVersion;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of a snapshot from storage.
 *
 * @param pinned whether the user named a build, in place of following the live version
 * @param audits whether queries are sampled for audits in the background
 */
record SnapshotLoader(
    Storage storage, Engines engines, SearchCounters counters, boolean pinned, boolean audits) {
  /**
   * The first snapshot. It reads the deletes before the long load too, so that a fault in them
   * shows at once.
   */
  Snapshot loadFirst(Version stored, @Nullable Commit commit) throws IOException {
    KnownDeletes deletes = deletesFor(stored.manifest(), KnownDeletes.NONE);
    LoadedVersion version = load(stored);
    try {
      return snapshotOf(version, commit, deletesFor(stored.manifest(), deletes));
    } catch (IOException | RuntimeException | Error e) {
      version.close();
      throw e;
    }
  }

  LoadedVersion load(Version stored) throws IOException {
    return LoadedVersion.load(stored, engines, counters);
  }

  Snapshot snapshotOf(LoadedVersion version, @Nullable Commit commit, KnownDeletes deletes)
      throws IOException {
    return Snapshot.of(
        version,
        commit == null ? null : Instant.parse(commit.time()),
        efforts(version, latestCalibration(version)),
        deletes);
  }

  /** The deletes as they stand now. It throws if the build may not be served with them. */
  KnownDeletes deletesFor(Manifest build, KnownDeletes known) throws IOException {
    KnownDeletes deletes = known.refresh(new Deletes(storage));
    if (!deletes.unread().isEmpty()) {
      throw deletes.unread().get(0);
    }
    if (!pinned) {
      deletes.requireAllApply(build);
    }
    return deletes;
  }

  /** The name of the calibration that replaces the build's own, if one does. */
  Optional<String> latestCalibration(LoadedVersion version) throws IOException {
    return calibrations(version).latest();
  }

  Snapshot.Efforts efforts(LoadedVersion version, Optional<String> calibration) throws IOException {
    Manifest built = version.manifest();
    return new Snapshot.Efforts(
        calibration,
        calibration.isEmpty()
            ? built
            : built.withCalibration(calibrations(version).read(calibration.get())),
        new Audits(version, audits));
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

  private Calibrations calibrations(LoadedVersion version) {
    return new Calibrations(new BuildFiles(storage, version.manifest().build()));
  }
}

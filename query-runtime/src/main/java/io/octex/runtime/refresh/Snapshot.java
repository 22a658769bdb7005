package io.octex.runtime.refresh;

import io.octex.format.Manifest;
import io.octex.format.deletes.KnownDeletes;
import io.octex.lattice.data.Ids;
import io.octex.runtime.audit.Audits;
import io.octex.runtime.filter.IdFilter;
import io.octex.runtime.filter.IdMask;
import io.octex.runtime.filter.ShardIds;
import io.octex.runtime.search.Goal;
import io.octex.runtime.segment.LoadedVersion;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A loaded version less its deleted ids, with its calibration: all that one search sees. Safe for
 * many threads.
 */
public final class Snapshot {
  /**
   * How hard searches work.
   *
   * @param name of the calibration that replaced the build's own, if one did
   * @param manifest with that calibration
   */
  record Efforts(Optional<String> name, Manifest manifest, Audits audits) {}

  /** Where an id is, by the place of its segment among those of the version. */
  public record Location(int segment, int position) {}

  private final LoadedVersion version;
  private final @Nullable Instant published;
  private final Efforts efforts;
  private final KnownDeletes deletes;
  private final IdMask undeleted;
  private final Map<IdFilter, IdMask> masks;

  private Snapshot(
      LoadedVersion version,
      @Nullable Instant published,
      Efforts efforts,
      KnownDeletes deletes,
      IdMask undeleted,
      Map<IdFilter, IdMask> masks) {
    this.version = version;
    this.published = published;
    this.efforts = efforts;
    this.deletes = deletes;
    this.undeleted = undeleted;
    this.masks = masks;
  }

  static Snapshot of(
      LoadedVersion version, @Nullable Instant published, Efforts efforts, KnownDeletes deletes) {
    IdMask undeleted =
        new IdMask(
            version.shards().ids(), null, deletes.idsSince(KnownDeletes.NONE, version.manifest()));
    return new Snapshot(version, published, efforts, deletes, undeleted, noMasks());
  }

  /** Looks up only the ids of the new deletes, unless one was undone. */
  Snapshot withDeletes(KnownDeletes next) {
    if (!next.includes(deletes)) {
      return of(version, published, efforts, next);
    }
    List<Ids> added = next.idsSince(deletes, version.manifest());
    return added.isEmpty()
        ? new Snapshot(version, published, efforts, next, undeleted, masks)
        : new Snapshot(version, published, efforts, next, undeleted.narrow(null, added), noMasks());
  }

  /** Shares the loaded version, so a new calibration costs no load. */
  Snapshot withEfforts(Efforts next) {
    return new Snapshot(version, published, next, deletes, undeleted, masks);
  }

  public LoadedVersion version() {
    return version;
  }

  /** When its commit was written; null for a pinned build. */
  public @Nullable Instant published() {
    return published;
  }

  Efforts efforts() {
    return efforts;
  }

  KnownDeletes deletes() {
    return deletes;
  }

  public long hiddenIds() {
    return undeleted.excluded();
  }

  /** The version's manifest, with the calibration that is in use. */
  public Manifest manifest() {
    return efforts.manifest();
  }

  public Audits audits() {
    return efforts.audits();
  }

  /** Finds a user's id, unless it is absent or hidden. */
  public Optional<Location> find(Object id) {
    Ids wanted = IdFilter.idOf(id, manifest().idType());
    List<ShardIds> segments = version.shards().ids();
    for (int segment = 0; wanted.size() > 0 && segment < segments.size(); segment++) {
      int position = segments.get(segment).positionOf(wanted, 0);
      if (position >= 0 && undeleted.passes(segment, position)) {
        return Optional.of(new Location(segment, position));
      }
    }
    return Optional.empty();
  }

  public Goal goal(int k, double recall, IdFilter filter) {
    return new Goal(k, recall, maskFor(filter), manifest().calibration(), 0);
  }

  /** Audits the queries that were sampled since the last round, and returns their number. */
  public int auditSample() {
    return audits().auditSample(manifest().calibration());
  }

  /** Prepares outside the lock, so that one large filter does not hold up other searches. */
  private IdMask maskFor(IdFilter filter) {
    IdMask mask = filter.equals(IdFilter.NONE) ? undeleted : masks.get(filter);
    if (mask == null) {
      mask = filter.narrow(undeleted, version.manifest().idType());
      masks.put(filter, mask);
    }
    return mask;
  }

  private static Map<IdFilter, IdMask> noMasks() {
    return Collections.synchronizedMap(new WeakHashMap<>());
  }
}

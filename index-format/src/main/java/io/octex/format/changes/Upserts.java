package io.octex.format.changes;

import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Settlements;
import io.octex.format.history.Version;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The log as one version sees it, with the rows that are in force. Immutable. */
public final class Upserts {
  private final Version version;
  private final ChangeLog log;
  private final Settlement settlement;
  private final Standing standing;

  /** By the name of the entry, for those that hold a row in force. */
  private final Map<String, UsableRows> rows;

  /** The latest keys that are known. They are ahead of the log while its new rows cannot be had. */
  private final ChangeLog latest;

  private Upserts(
      Version version,
      ChangeLog log,
      Settlement settlement,
      Standing standing,
      Map<String, UsableRows> rows,
      ChangeLog latest) {
    this.version = version;
    this.log = log;
    this.settlement = settlement;
    this.standing = standing;
    this.rows = rows;
    this.latest = latest;
  }

  public static Upserts read(Version version) throws IOException {
    ChangeLog unread = ChangeLog.unread(version.files().storage());

    return new Upserts(version, unread, Settlement.NONE, Standing.NONE, Map.of(), unread)
        .refresh(true);
  }

  /**
   * Reads what is new, and returns this object if nothing is. It fails if an entry is damaged or
   * lost, and this object then stays good.
   */
  public Upserts refresh() throws IOException {
    return refresh(false);
  }

  /**
   * For when a refresh has failed, or its rows do not fit: reads only which ids have changed since,
   * so that their outdated rows can be hidden.
   */
  public Upserts lessOutdated() throws IOException {
    return knowing(latest.refresh());
  }

  /** Hides the rows that a later state of the same build has replaced or deleted. */
  public Upserts lessOutdatedBy(Upserts later) {
    return knowing(later.latest);
  }

  /**
   * Applies the deletes. Read those before the log, so that a row which was erased is never shown
   * by an undo that came after.
   */
  public Changes with(KnownDeletes deletes) {
    Target target = Target.of(version.manifest());
    Map<String, Ids> hiding = new HashMap<>(deletes.applyingTo(version.manifest()));
    List<String> outdated =
        latest.changesBeyond(log.covered()).filter(target::isConcernedBy).map(Change::id).toList();
    if (!outdated.isEmpty() && !target.positional()) {
      hiding.put("upserts " + latest.covered(), target.ids(outdated));
    }
    return new ChangesBuilder(target, standing, rows)
        .build(hiding, Place.of(log.covered(), settlement.name(), hiding.keySet()));
  }

  private Upserts knowing(ChangeLog keys) {
    return keys.equals(latest) ? this : new Upserts(version, log, settlement, standing, rows, keys);
  }

  private Upserts refresh(boolean first) throws IOException {
    Settlements stored = new Settlements(version.files());
    // Polling an index that has no log costs one listing.
    if (first
        ? ChangeLog.neverBegun(version)
        : log.entries().isEmpty() && log.files().listOnce().isEmpty()) {
      return this;
    }
    Optional<String> name = stored.inForce();
    boolean same = name.orElse("").equals(settlement.name());
    Settlement current = same ? settlement : Settlement.read(stored, name);
    return latest.refresh(next -> same && next.equals(log) ? this : load(next, current));
  }

  private Upserts load(ChangeLog next, Settlement current) throws IOException {
    Standing now = Standing.of(next, current, Target.of(version.manifest()));
    Set<String> needed = new HashSet<>();
    now.inForce().values().stream()
        .filter(Change::hasRow)
        .forEach(change -> needed.add(change.entry().name()));
    Map<String, UsableRows> held = new TreeMap<>(rows);
    held.keySet().retainAll(needed);
    needed.removeAll(held.keySet());
    held.putAll(UsableRows.read(next, needed, version));
    // Once a build is pruned, the log no longer keeps the changes that only it needs.
    version.files().storage().checkSize(version.manifestFile());
    return new Upserts(version, next, current, now, held, next);
  }
}

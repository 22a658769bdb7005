package io.octex.format.changes;

import io.octex.format.history.Version;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where each id of the log stands in one version, by its {@linkplain History#ruling ruling change}.
 *
 * @param inForce the changes that are not settled, by id; each hides its id's built row
 * @param overriding the settled ones that override deletes, by id; each shows its id's built row
 * @param leftBehind those that are neither settled nor of use. Their ids have no row, since an
 *     older one would undo a write that was acknowledged
 * @param entries how many the log has
 */
record Standing(
    Map<String, Change> inForce,
    Map<String, Change> overriding,
    List<Change> leftBehind,
    int entries) {
  static final Standing NONE = new Standing(Map.of(), Map.of(), List.of(), 0);

  static Standing read(Version version) throws IOException {
    if (ChangeLog.neverBegun(version)) {
      return NONE;
    }
    Settlement settlement = Settlement.inForce(version.files());
    return of(
        ChangeLog.unread(version.files().storage()).refresh(),
        settlement,
        Target.of(version.manifest()));
  }

  static Standing of(ChangeLog log, Settlement settlement, Target target) throws IOException {
    log.requireAll(settlement.seen());
    Standing standing =
        new Standing(new HashMap<>(), new HashMap<>(), new ArrayList<>(), log.entries().size());
    for (History history : log.histories().values()) {
      history.ruling(target).ifPresent(change -> standing.add(change, settlement, target));
    }
    return standing;
  }

  /** Takes the number of rows in force that the version cannot search. */
  Pending pending(long unsearchable) {
    long rows = inForce.values().stream().filter(Change::hasRow).count();
    Instant oldest =
        inForce.values().stream().map(Change::time).min(Comparator.naturalOrder()).orElse(null);
    return new Pending(
        rows, inForce.size() - rows, leftBehind.size() + unsearchable, oldest, entries);
  }

  private void add(Change change, Settlement settlement, Target target) {
    if (settlement.settles(change)) {
      if (!change.overrides().isEmpty()) {
        overriding.put(change.id(), change);
      }
    } else if (target.canUse(change)) {
      inForce.put(change.id(), change);
    } else {
      leftBehind.add(change);
    }
  }
}

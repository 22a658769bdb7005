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
 * Where each id of the log stands in one version. An id's newest change that the version has
 * settled or can use rules it.
 *
 * @param inForce the ruling changes that are not settled, by id; each hides its id's built row
 * @param overriding the settled ones that override deletes, by id; each shows its id's built row
 * @param leftBehind the ids' newest changes that are neither settled nor of use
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
    log.histories().values().forEach(history -> standing.add(history, settlement, target));
    return standing;
  }

  Pending pending() {
    long rows = inForce.values().stream().filter(Change::hasRow).count();
    Instant oldest =
        inForce.values().stream().map(Change::time).min(Comparator.naturalOrder()).orElse(null);
    return new Pending(rows, inForce.size() - rows, leftBehind.size(), oldest, entries);
  }

  private void add(List<Change> history, Settlement settlement, Target target) {
    for (int age = 0; age < history.size(); age++) {
      Change change = history.get(age);
      if (settlement.settles(change)) {
        // Behind a newer change, the built row is out of date, and no delete gives way to it.
        if (age == 0 && !change.overrides().isEmpty()) {
          overriding.put(change.id(), change);
        }
        return;
      }
      if (target.canUse(change)) {
        inForce.put(change.id(), change);
        return;
      }
      if (age == 0) {
        leftBehind.add(change);
      }
    }
  }
}

package io.octex.cli;

import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What an index should hold, worked out with plain maps. A row is one number, unique to it. */
final class Expected {
  /**
   * An id's last change.
   *
   * @param order rises with each upsert
   * @param row null for a delete
   * @param overrides the deletes that held the id when it got the row
   */
  record Change(int order, Instant time, Long row, Set<String> overrides) {}

  /** A build's rows, and for some ids the order of the change that those have taken over. */
  record Built(Map<Long, Long> rows, Map<Long, Integer> settled) {
    boolean settles(long id, Change change) {
      return settled.getOrDefault(id, -1) == change.order();
    }
  }

  /** What a run of a build should find. */
  record Run(Built built, int newlySettled, int remaining, boolean held) {}

  final Map<Long, Change> changes = new TreeMap<>();
  final Map<String, Set<Long>> deletes = new TreeMap<>();

  /** What a promotion of each build would put in force. */
  final Map<String, Built> lastRun = new TreeMap<>();

  final Map<String, Built> lastCommitted = new TreeMap<>();
  String live;

  /** The changes that an upsert would make now. A null row is a delete. */
  Map<Long, Change> changesOf(Map<Long, Long> rows, int order, Instant time) {
    Map<Long, Change> made = new TreeMap<>();
    rows.forEach(
        (id, row) ->
            made.put(id, new Change(order, time, row, row == null ? Set.of() : holding(id))));
    return made;
  }

  void land(Map<Long, Change> made) {
    made.forEach(
        (id, change) -> changes.merge(id, change, (a, b) -> a.order() > b.order() ? a : b));
  }

  /**
   * Applies the manual's table.
   *
   * @param before the changes as they were when the build started
   * @param asOf null if it is not given
   */
  Run run(Map<Long, Long> input, Map<Long, Change> before, Instant asOf) {
    Built base = live == null ? new Built(Map.of(), Map.of()) : lastCommitted.get(live);
    Map<Long, Integer> settled = new TreeMap<>();
    int inherited = 0;
    boolean held = false;
    for (Map.Entry<Long, Change> each : changes.entrySet()) {
      long id = each.getKey();
      Change change = each.getValue();
      boolean early = before.containsKey(id) && before.get(id).order() == change.order();
      boolean equal = Objects.equals(change.row(), input.get(id));
      if (base.settles(id, change)) {
        inherited++;
        settled.put(id, change.order());
      } else if (early && (equal || (asOf != null && change.time().isBefore(asOf)))) {
        settled.put(id, change.order());
      } else {
        held |= early && asOf == null && !isHidden(id);
      }
    }
    return new Run(
        new Built(input, settled),
        settled.size() - inherited,
        changes.size() - settled.size(),
        held);
  }

  void commit(String build, Built built) {
    live = build;
    lastCommitted.put(build, built);
  }

  /** What a prune does to the upserted rows that are deleted. */
  void erase() {
    changes.replaceAll(
        (id, c) -> isHidden(id) ? new Change(c.order(), c.time(), null, c.overrides()) : c);
  }

  /** The rows that a reader of a build should find. */
  Map<Long, Long> rowsOf(String build) {
    Built built = lastCommitted.getOrDefault(build, lastRun.get(build));
    Map<Long, Long> rows = new TreeMap<>(built.rows());
    changes.forEach(
        (id, change) -> {
          if (!built.settles(id, change)) {
            rows.compute(id, (key, old) -> change.row());
          }
        });
    rows.keySet().removeIf(this::isHidden);
    return rows;
  }

  private boolean isHidden(long id) {
    Change change = changes.get(id);
    return !(change == null ? Set.<String>of() : change.overrides()).containsAll(holding(id));
  }

  private Set<String> holding(long id) {
    return deletes.keySet().stream()
        .filter(name -> deletes.get(name).contains(id))
        .collect(Collectors.toSet());
  }
}

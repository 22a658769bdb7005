package io.octex.cli;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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

  /**
   * A build's rows, and for some ids the order of the change that those have taken over. Of those,
   * the ids {@code ahead} are equal though the input is said to be older.
   */
  record Built(Map<Long, Long> rows, Map<Long, Integer> settled, Set<Long> ahead) {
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

  /** For each build with a settlement, the deletes that are older than it. */
  final Map<String, Set<String>> olderDeletes = new TreeMap<>();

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
        (id, change) ->
            changes.merge(id, change, (a, b) -> a.order() > b.order() ? after(a, b) : after(b, a)));
  }

  /** A delete that an upsert has ended stays ended when a later upsert deletes the id. */
  private static Change after(Change newer, Change older) {
    Set<String> ended = new TreeSet<>(newer.overrides());
    ended.addAll(newer.row() == null ? older.overrides() : Set.of());
    return new Change(newer.order(), newer.time(), newer.row(), ended);
  }

  /**
   * Applies the manual's table.
   *
   * @param before the changes as they were when the build started
   * @param asOf null if it is not given
   */
  Run run(Map<Long, Long> input, Map<Long, Change> before, Instant asOf) {
    Built base = live == null ? new Built(Map.of(), Map.of(), Set.of()) : lastCommitted.get(live);
    Map<Long, Integer> settled = new TreeMap<>();
    Set<Long> ahead = new TreeSet<>();
    int newlySettled = 0;
    boolean held = false;
    for (Map.Entry<Long, Change> each : changes.entrySet()) {
      long id = each.getKey();
      Change change = each.getValue();
      boolean early = before.containsKey(id) && before.get(id).order() == change.order();
      boolean equal = Objects.equals(change.row(), input.get(id));
      boolean newer = asOf != null && !change.time().isBefore(asOf);
      if (base.settles(id, change) && !(newer && base.ahead().contains(id))) {
        settled.put(id, change.order());
      } else if (early && (equal || (asOf != null && !newer))) {
        settled.put(id, change.order());
        newlySettled += base.settles(id, change) ? 0 : 1;
        if (newer) {
          ahead.add(id);
        }
      } else {
        held |= early && asOf == null && !isHidden(id);
      }
    }
    return new Run(
        new Built(input, settled, ahead), newlySettled, changes.size() - settled.size(), held);
  }

  void commit(String build, Built built) {
    live = build;
    lastCommitted.put(build, built);
  }

  /** What a prune does to the upserted rows that were deleted before all of these builds. */
  void erase(List<String> builds) {
    changes.replaceAll(
        (id, c) -> {
          Set<String> hiding = new TreeSet<>(holding(id));
          hiding.removeAll(c.overrides());
          builds.forEach(build -> hiding.retainAll(olderDeletes.getOrDefault(build, Set.of())));
          return hiding.isEmpty() ? c : new Change(c.order(), c.time(), null, c.overrides());
        });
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

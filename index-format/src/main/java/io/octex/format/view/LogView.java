package io.octex.format.view;

import io.octex.format.history.Version;
import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.History;
import io.octex.format.log.Keys;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each change of the log means to one build. Following the log costs only as much as the
 * entries that came or went. Immutable.
 */
public record LogView(
    ChangeLog log,
    Settlement settlement,
    Target target,
    Map<Keys, Map<LogView.Mark, BitSet>> marks) {
  /** A change has at most one mark. */
  public enum Mark {
    /** It rules its id and is not settled, so its row replaces the built one. */
    ROW,
    /** The same, for a change without a row. */
    DELETE,
    /**
     * It rules its id, and is neither settled nor of use. The id has no row, since an older one
     * would undo a write that was acknowledged.
     */
    LEFT_BEHIND,
    /** No build needs it any more. */
    OUTDATED
  }

  /** Before any of the log is read. It is to hold only what matters to a reader of the build. */
  public static LogView unread(Version version, Settlement settlement) {
    ChangeLog log = ChangeLog.unread(version.files().storage(), settlement.mattering());
    return new LogView(log, settlement, Target.of(version.manifest()), Map.of());
  }

  /** The same build in a later log. */
  public LogView in(ChangeLog next) throws IOException {
    next.requireAll(settlement.seen());
    Map<Keys, Map<Mark, BitSet>> nextMarks = new LinkedHashMap<>();
    next.keys().forEach(keys -> nextMarks.put(keys, marks.get(keys)));
    Map<Keys, Map<Mark, BitSet>> changed = new HashMap<>();
    for (Keys keys : log.difference(next)) {
      if (nextMarks.containsKey(keys)) {
        changed.computeIfAbsent(keys, this::copyOfMarks);
      }
      for (int index = 0; index < keys.size(); index++) {
        History history = next.history(keys.ids(), index);
        Change ruling = history.ruling(target::isConcernedBy).orElse(null);
        for (Change change : history.changes()) {
          boolean rules =
              ruling != null
                  && ruling.keys().equals(change.keys())
                  && ruling.index() == change.index();
          Mark mark = rules ? markOf(change) : history.outdates(change) ? Mark.OUTDATED : null;
          changed
              .computeIfAbsent(change.keys(), this::copyOfMarks)
              .forEach((each, bits) -> bits.set(change.index(), each == mark));
        }
      }
    }
    nextMarks.putAll(changed);
    return new LogView(next, settlement, target, nextMarks);
  }

  /** The change that rules one of some ids, if any does. */
  public Optional<Change> ruling(Ids ids, int index) {
    return log.history(ids, index).ruling(target::isConcernedBy);
  }

  /** The mark of a change that rules its id; null if it is settled. */
  public @Nullable Mark markOf(Change ruling) {
    if (settlement.settles(ruling)) {
      return null;
    }
    return !target.canUse(ruling) ? Mark.LEFT_BEHIND : ruling.hasRow() ? Mark.ROW : Mark.DELETE;
  }

  /** The indexes of an entry's changes that have a mark. They must not be changed. */
  public BitSet marked(Keys keys, Mark mark) {
    return Objects.requireNonNull(Objects.requireNonNull(marks.get(keys)).get(mark));
  }

  public Stream<Change> marked(Mark mark) {
    return log.keys().stream().flatMap(keys -> marked(keys, mark).stream().mapToObj(keys::get));
  }

  /** A sum over the changes that have a mark, of something that is given for each entry. */
  public long sum(Mark mark, ToDoubleFunction<Keys> each) {
    return Math.round(
        log.keys().stream()
            .mapToDouble(keys -> marked(keys, mark).cardinality() * each.applyAsDouble(keys))
            .sum());
  }

  public Pending pending() {
    Instant oldest =
        log.keys().stream()
            .flatMap(
                keys ->
                    Stream.of(Mark.ROW, Mark.DELETE).map(mark -> keys.oldestOf(marked(keys, mark))))
            .filter(time -> time.isBefore(Instant.MAX))
            .min(Comparator.naturalOrder())
            .orElse(null);
    return new Pending(
        sum(Mark.ROW, keys -> 1),
        sum(Mark.DELETE, keys -> 1),
        sum(Mark.LEFT_BEHIND, keys -> 1),
        oldest,
        log.keys().size());
  }

  private Map<Mark, BitSet> copyOfMarks(Keys keys) {
    Map<Mark, BitSet> copy = new EnumMap<>(Mark.class);
    for (Mark mark : Mark.values()) {
      copy.put(mark, marks.containsKey(keys) ? (BitSet) marked(keys, mark).clone() : new BitSet());
    }
    return copy;
  }
}

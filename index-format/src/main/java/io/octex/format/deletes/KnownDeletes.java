package io.octex.format.deletes;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes.Delete;
import io.octex.format.storage.StorageTimeoutException;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The deletes that a reader has loaded. A delete is dropped only when the record of its undoing is
 * seen, never because a listing lacks it: the index may have been moved or emptied. Immutable.
 */
public final class KnownDeletes {
  public static final KnownDeletes NONE = new KnownDeletes(Map.of(), List.of(), List.of());

  private record Known(Delete delete, Ids ids) {}

  /** Keyed by name and not by size, so that a file that is truncated later keeps its ids hidden. */
  private final Map<String, Known> known;

  private final List<IOException> unread;
  private final List<String> lost;

  private KnownDeletes(Map<String, Known> known, List<IOException> unread, List<String> lost) {
    this.known = known;
    this.unread = unread;
    this.lost = lost;
  }

  /**
   * Reads the new deletes and drops the undone ones. A damaged delete does not keep the others from
   * loading.
   */
  public KnownDeletes refresh(Deletes stored) throws IOException {
    List<IOException> faults = new ArrayList<>();
    List<Delete> listed = stored.list(faults::add);
    if (listed.isEmpty()) {
      stored.checkIndexPresent();
    }
    Map<String, Known> next = new TreeMap<>(known);
    Set<String> unlisted = new TreeSet<>(known.keySet());
    listed.forEach(delete -> unlisted.remove(delete.name()));
    if (!unlisted.isEmpty()) {
      // An undo leaves its record before it removes the file, so the records are listed second.
      try {
        Set<String> undone = stored.undone();
        unlisted.stream().filter(undone::contains).forEach(next::remove);
        unlisted.removeIf(undone::contains);
      } catch (IOException e) {
        faults.add(e);
      }
    }
    List<Delete> added =
        listed.stream().filter(delete -> !next.containsKey(delete.name())).toList();
    Map<String, IOException> failed = new ConcurrentSkipListMap<>();
    stored.storage().each(added, delete -> read(stored, delete, failed)).stream()
        .flatMap(Optional::stream)
        .forEach(each -> next.put(each.delete().name(), each));
    faults.addAll(failed.values());
    return new KnownDeletes(next, faults, List.copyOf(unlisted));
  }

  /** With the deletes of an earlier state too, as if none had been undone since. */
  public KnownDeletes plus(KnownDeletes earlier) {
    Map<String, Known> all = new TreeMap<>(earlier.known);
    all.putAll(known);
    return new KnownDeletes(all, unread, lost);
  }

  /** Why stored deletes could not be read. Their ids are not hidden. */
  public List<IOException> unread() {
    return unread;
  }

  /** Fails if a stored delete could not be read. */
  public KnownDeletes requireAllRead() throws IOException {
    if (!unread.isEmpty()) {
      throw unread.get(0);
    }
    return this;
  }

  /** The ids of the deletes that apply to a build, in its id type, by the deletes' names. */
  public Map<String, Ids> applyingTo(Manifest build) {
    return known.values().stream()
        .filter(each -> each.delete().appliesTo(build))
        .collect(
            Collectors.toMap(
                each -> each.delete().name(),
                each -> each.ids().as(build.idType()),
                (one, other) -> one,
                HashMap::new));
  }

  /** For those of the ids that are deleted, the names of the deletes that hold them. */
  public Map<String, List<String>> holding(Set<String> ids) {
    Map<String, List<String>> holders = new HashMap<>();
    for (Known each : known.values()) {
      if (!each.delete().positional() && !ids.isEmpty()) {
        IntStream.range(0, each.ids().size())
            .mapToObj(each.ids()::text)
            .filter(ids::contains)
            .distinct()
            .forEach(
                id ->
                    holders
                        .computeIfAbsent(id, key -> new ArrayList<>())
                        .add(each.delete().name()));
      }
    }
    return holders;
  }

  /** The names of the deletes that are gone from storage without an undo. They stay in force. */
  public List<String> lost() {
    return lost;
  }

  /** Refuses a build that has a {@link Deletes#conflict}. */
  public void requireAllApply(Manifest build) {
    known.values().forEach(each -> each.delete().requireAppliesTo(build));
  }

  /** After one timeout no more are tried, since each would take as long. */
  private static Optional<Known> read(
      Deletes stored, Delete delete, Map<String, IOException> failed) {
    try {
      return failed.values().stream().anyMatch(StorageTimeoutException.class::isInstance)
          ? Optional.empty()
          : Optional.of(new Known(delete, stored.read(delete)));
    } catch (IOException e) {
      failed.put(delete.name(), e);
      return Optional.empty();
    }
  }
}

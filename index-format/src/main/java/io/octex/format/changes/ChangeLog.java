package io.octex.format.changes;

import io.octex.format.IndexException;
import io.octex.format.history.Settlements;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The log at one moment: its entries and their changes, without the rows. Immutable. */
final class ChangeLog {
  /** Work on a log that reads more of its files. It is repeated if a merge takes one away. */
  interface Use<T> {
    T apply(ChangeLog log) throws IOException;
  }

  private final EntryFiles files;
  private final Map<String, Entry> entries;
  private final Map<String, List<Change>> changes;
  private final Sequences covered;

  private ChangeLog(
      EntryFiles files, Map<String, Entry> entries, Map<String, List<Change>> changes) {
    this.files = files;
    this.entries = entries;
    this.changes = changes;
    covered = entries.values().stream().map(Entry::covers).reduce(Sequences.NONE, Sequences::union);
  }

  /** What is known of a log before any of it is read. */
  static ChangeLog unread(Storage storage) {
    return new ChangeLog(new EntryFiles(storage), Map.of(), Map.of());
  }

  /** Whether the index has had no upsert. A settlement would show that a log was lost. */
  static boolean neverBegun(Version version) throws IOException {
    EntryFiles files = new EntryFiles(version.files().storage());
    return files.listAfter(files.listOnce()).isEmpty()
        && new Settlements(version.files()).latest().isEmpty();
  }

  /** The log as it is now. It reads only the new entries, and is this object if there are none. */
  ChangeLog refresh() throws IOException {
    return refresh(log -> log);
  }

  <T> T refresh(Use<T> use) throws IOException {
    ChangeLog log = this;
    Set<String> listed = files.listOnce();
    if (listed.isEmpty() || !listed.equals(entries.keySet())) {
      listed = files.listAfter(listed);
    }
    while (true) {
      try {
        log = log.withEntries(listed);
        log.requireAll(covered);
        return use.apply(log);
      } catch (IndexException.Missing e) {
        // A merge explains the failure only if the listing has changed.
        Set<String> again = files.listAfter(listed);
        if (again.equals(listed)) {
          throw e;
        }
        listed = again;
      }
    }
  }

  /** Fails unless the entries cover these sequences, and all that their own writers saw. */
  void requireAll(Sequences known) throws IndexException {
    Sequences lost =
        entries().stream().map(Entry::follows).reduce(known, Sequences::union).minus(covered);
    if (!lost.isEmpty()) {
      throw files.lost(lost);
    }
  }

  EntryFiles files() {
    return files;
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  List<Change> changesOf(Entry entry) {
    return Objects.requireNonNull(changes.get(entry.name()));
  }

  Sequences covered() {
    return covered;
  }

  Optional<Entry.LastBatch> lastBatchOf(String writer) {
    return entries().stream()
        .flatMap(entry -> Stream.ofNullable(entry.batches().get(writer)))
        .reduce(Entry.LastBatch::orLater);
  }

  /** By id. */
  Map<String, History> histories() {
    Map<String, History> histories =
        new HashMap<>(2 * changes.values().stream().mapToInt(List::size).sum());
    changesBeyond(Sequences.NONE)
        .forEach(
            change -> histories.merge(change.id(), new History(List.of(change)), History::plus));
    return histories;
  }

  /** The changes of all sequences but these. */
  Stream<Change> changesBeyond(Sequences known) {
    return entries().stream()
        .filter(entry -> !entry.covers().minus(known).isEmpty())
        .flatMap(entry -> changesOf(entry).stream())
        .filter(change -> !known.contains(change.sequence()));
  }

  private ChangeLog withEntries(Set<String> names) throws IOException {
    if (names.equals(entries.keySet())) {
      return this;
    }
    List<Entry> added =
        files.read(names.stream().filter(name -> !entries.containsKey(name)).toList());
    Map<String, Entry> listed = new TreeMap<>(entries);
    listed.keySet().retainAll(names);
    added.forEach(entry -> listed.put(entry.name(), entry));
    Map<String, List<Change>> read = new HashMap<>(changes);
    read.keySet().retainAll(names);
    read.putAll(files.readKeys(added));
    return new ChangeLog(files, listed, read);
  }
}

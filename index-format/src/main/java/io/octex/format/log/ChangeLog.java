package io.octex.format.log;

import io.octex.format.IndexException;
import io.octex.format.history.NumberedFiles;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.IoFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The log at one moment: its entries and their changes, without the rows. Immutable. */
public final class ChangeLog {

  private final EntryFiles files;
  private final Predicate<Keys.Stamp> wanted;

  /** By the names of their entries. */
  private final Map<String, Keys> keys;

  private final Sequences covered;

  private ChangeLog(EntryFiles files, Predicate<Keys.Stamp> wanted, Map<String, Keys> keys) {
    this.files = files;
    this.wanted = wanted;
    this.keys = keys;
    covered = entries().stream().map(Entry::covers).reduce(Sequences.NONE, Sequences::union);
  }

  /** What is known of a log before any of it is read. */
  public static ChangeLog unread(Storage storage) {
    return unread(storage, stamp -> true);
  }

  /** The same, for a reader that is to hold only some of the changes. */
  public static ChangeLog unread(Storage storage, Predicate<Keys.Stamp> wanted) {
    return new ChangeLog(new EntryFiles(storage), wanted, Map.of());
  }

  /** Whether the index has had no upsert. A settlement would show that a log was lost. */
  public static boolean neverBegun(Version version) throws IOException {
    EntryFiles files = new EntryFiles(version.files().storage());
    return files.listAfter(files.listOnce()).isEmpty()
        && NumberedFiles.settlements(version.files()).latest().isEmpty();
  }

  /** The log as it is now. It reads only the new entries, and is this object if there are none. */
  public ChangeLog refresh() throws IOException {
    return refresh(log -> log);
  }

  /** Works on the log as it is now. The work is repeated if a merge takes one of its files away. */
  public <T> T refresh(IoFunction<ChangeLog, T> use) throws IOException {
    ChangeLog log = this;
    Set<String> listed = files.listOnce();
    if (listed.isEmpty() || !listed.equals(keys.keySet())) {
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
  public void requireAll(Sequences known) throws IndexException {
    Sequences lost =
        entries().stream().map(Entry::follows).reduce(known, Sequences::union).minus(covered);
    if (!lost.isEmpty()) {
      throw files.lost(lost);
    }
  }

  public EntryFiles files() {
    return files;
  }

  public List<Entry> entries() {
    return keys.values().stream().map(Keys::entry).toList();
  }

  public Collection<Keys> keys() {
    return keys.values();
  }

  /** The entries that only one of two logs has. All changes of other ids are the same in both. */
  public List<Keys> difference(ChangeLog other) {
    return Stream.concat(
            keys().stream().filter(own -> !own.equals(other.keys.get(own.entry().name()))),
            other.keys().stream().filter(its -> !its.equals(keys.get(its.entry().name()))))
        .toList();
  }

  public Sequences covered() {
    return covered;
  }

  public Optional<Entry.LastBatch> lastBatchOf(String writer) {
    return entries().stream()
        .flatMap(entry -> Stream.ofNullable(entry.batches().get(writer)))
        .reduce(Entry.LastBatch::orLater);
  }

  /** The changes of one of some ids of any type. */
  public History history(Ids ids, int index) {
    List<Change> found = new ArrayList<>(1);
    long hash = ids.hash(index);
    for (Keys entry : keys.values()) {
      if (entry.ids().type() == ids.type()) {
        entry.find(ids, index, hash, found);
      } else {
        Ids converted = ids.select(index).as(entry.ids().type());
        if (converted.size() > 0) {
          entry.find(converted, 0, converted.hash(0), found);
        }
      }
    }
    found.sort(Change.NEWEST_FIRST);
    return new History(found);
  }

  public History history(Change change) {
    return history(change.keys().ids(), change.index());
  }

  /** One for each id. */
  public Stream<History> histories() {
    return changesBeyond(Sequences.NONE)
        .flatMap(
            change ->
                Stream.of(history(change)).filter(all -> all.changes().get(0).equals(change)));
  }

  /** The changes of all sequences but these. */
  public Stream<Change> changesBeyond(Sequences known) {
    return keys().stream()
        .filter(entry -> !entry.entry().covers().minus(known).isEmpty())
        .flatMap(Keys::changes)
        .filter(change -> !known.contains(change.sequence()));
  }

  private ChangeLog withEntries(Set<String> names) throws IOException {
    if (names.equals(keys.keySet())) {
      return this;
    }
    Map<String, Keys> listed = new TreeMap<>(keys);
    listed.keySet().retainAll(names);
    List<Storage.Read> reads = new ArrayList<>();
    for (Entry entry :
        files.read(names.stream().filter(name -> !keys.containsKey(name)).toList())) {
      reads.add(
          new Storage.Read(
              entry.keys(), in -> listed.put(entry.name(), new Keys(entry, in, wanted))));
    }
    files.storage().readAll(reads);
    return new ChangeLog(files, wanted, listed);
  }
}

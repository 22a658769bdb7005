package io.octex.format.changes;

import io.octex.format.IndexException;
import io.octex.format.StoredFile;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.RowsFile;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists, reads and removes the files of the log's entries, and knows their names. */
record EntryFiles(Storage storage) {
  static final String FOLDER = "changes";

  /** Far longer than an upsert or a merge takes. What is older was left by a killed writer. */
  static final Duration WRITER_LIFETIME = Duration.ofDays(1);

  /** The names of entries, and of tickets. */
  static final Pattern NAME = Pattern.compile("\\d{10}-[0-9a-f]{32}");

  private static final Pattern ENTRY = Pattern.compile(NAME + "\\.json");
  private static final Pattern DATA = Pattern.compile(NAME + "-(keys|rows)\\.arrow");
  private static final int NAME_LENGTH = newName(0).length();

  /** A name that no other process has. */
  static String newName(long sequence) {
    return String.format(
        Locale.ROOT, "%010d-%s", sequence, UUID.randomUUID().toString().replace("-", ""));
  }

  static long sequenceOf(String name) {
    return Long.parseLong(name.substring(0, name.indexOf('-')));
  }

  /** Zero if there are no names. */
  static long highestOf(Collection<String> names) {
    return names.stream().mapToLong(EntryFiles::sequenceOf).max().orElse(0);
  }

  static String path(String name) {
    return FOLDER + "/" + name + ".json";
  }

  static String keysPath(String name) {
    return FOLDER + "/" + name + "-keys.arrow";
  }

  static String rowsPath(String name) {
    return FOLDER + "/" + name + "-rows.arrow";
  }

  /** One listing, which may lack both a merged entry and its sources if it overlaps the merge. */
  Set<String> listOnce() throws IOException {
    return storage.list(FOLDER, ENTRY).stream()
        .map(EntryFiles::nameOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A listing that no merge disturbed: it still has every entry of the one before it. */
  Set<String> listAfter(Set<String> before) throws IOException {
    Set<String> listed = listOnce();
    while (!listed.containsAll(before)) {
      before = listed;
      listed = listOnce();
    }
    return listed;
  }

  IndexException lost(Sequences sequences) {
    return new IndexException.Missing(
        "the entry of upsert " + sequences + " in " + storage.describe(FOLDER));
  }

  Entry read(String name) throws IOException {
    return JsonFiles.parse(
        storage.describe(path(name)),
        storage.readUnchecked(path(name)),
        json -> Entry.of(name, json));
  }

  List<Entry> read(List<String> names) throws IOException {
    return storage.each(names, this::read);
  }

  /** The changes of each entry, by its name. */
  Map<String, List<Change>> readKeys(Collection<Entry> entries) throws IOException {
    return readEach(
        entries,
        Entry::keys,
        (entry, in) -> KeyColumns.changes(RowsFile.read(in, 0, KeyColumns.ALL).columns(), entry));
  }

  /** The rows of each entry, by its name. */
  Map<String, RowsFile.Table> readRows(Collection<Entry> entries) throws IOException {
    return readEach(entries, Entry::rows, EntryFiles::parseRows);
  }

  /**
   * Hands over some changes entry by entry, in the order of each entry's first one, together with
   * that entry's rows. It holds one entry's rows at a time.
   */
  void forEachEntry(Collection<Change> changes, BiConsumer<List<Change>, RowsFile.Table> use)
      throws IOException {
    Map<String, List<Change>> byEntry = new LinkedHashMap<>();
    changes.forEach(c -> byEntry.computeIfAbsent(c.entry().name(), n -> new ArrayList<>()).add(c));
    List<Storage.Read> reads = new ArrayList<>();
    for (List<Change> own : byEntry.values()) {
      Entry entry = own.get(0).entry();
      reads.add(new Storage.Read(entry.rows(), in -> use.accept(own, parseRows(entry, in))));
    }
    storage.readAll(reads);
  }

  /** The JSON files go first, so that no entry is ever listed without its data. */
  void remove(List<String> names) throws IOException {
    storage.deleteAll(names.stream().map(EntryFiles::path).toList());
    storage.deleteAll(names.stream().flatMap(n -> Stream.of(rowsPath(n), keysPath(n))).toList());
  }

  /** Removes the data that killed writers left without an entry. */
  void removeAbandoned(Instant now) throws IOException {
    Set<String> entries = listOnce();
    for (Storage.Entry file : storage.list(FOLDER, DATA)) {
      if (!entries.contains(nameOf(file)) && file.modified().plus(WRITER_LIFETIME).isBefore(now)) {
        storage.delete(FOLDER + "/" + file.name());
      }
    }
  }

  private interface Parser<T> {
    T parse(Entry entry, InputStream in) throws IOException;
  }

  private <T> Map<String, T> readEach(
      Collection<Entry> entries, Function<Entry, StoredFile> file, Parser<T> parser)
      throws IOException {
    Map<String, T> parsed = new HashMap<>();
    if (!entries.isEmpty()) {
      storage.readAll(
          entries.stream()
              .map(
                  entry ->
                      new Storage.Read(
                          file.apply(entry),
                          in -> parsed.put(entry.name(), parser.parse(entry, in))))
              .toList());
    }
    return parsed;
  }

  private static RowsFile.Table parseRows(Entry entry, InputStream in) throws IOException {
    return RowsFile.read(in, entry.shape().dimension(), entry.shape().columns());
  }

  private static String nameOf(Storage.Entry file) {
    return file.name().substring(0, NAME_LENGTH);
  }
}

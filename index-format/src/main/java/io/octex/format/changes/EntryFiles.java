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
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

  RowsFile.Table readRows(Entry entry) throws IOException {
    return storage.read(entry.rows(), in -> parseRows(entry, in));
  }

  /** The JSON file goes first, so that no entry is ever listed without its data. */
  void remove(String name) throws IOException {
    for (String path : List.of(path(name), rowsPath(name), keysPath(name))) {
      storage.delete(path);
    }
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

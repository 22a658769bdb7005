package io.octex.format.log;

import io.octex.format.IndexException;
import io.octex.format.json.JsonFiles;
import io.octex.format.storage.Storage;
import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.Rows;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.io.InputStream;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists, reads and removes the files of the log's entries, and knows their names. */
public record EntryFiles(Storage storage) {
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

  public static long sequenceOf(String name) {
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
  public Set<String> listOnce() throws IOException {
    return storage.list(FOLDER, ENTRY).stream()
        .map(EntryFiles::nameOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A listing that no merge disturbed: it still has every entry of the one before it. */
  public Set<String> listAfter(Set<String> before) throws IOException {
    Set<String> listed = listOnce();
    while (!listed.containsAll(before)) {
      before = listed;
      listed = listOnce();
    }
    return listed;
  }

  public IndexException lost(Sequences sequences) {
    return new IndexException.Missing(
        "the entry of upsert " + sequences + " in " + storage.describe(FOLDER));
  }

  public Entry read(String name) throws IOException {
    return JsonFiles.parse(
        storage.describe(path(name)),
        storage.readUnchecked(path(name)),
        json -> Entry.of(name, json));
  }

  public List<Entry> read(List<String> names) throws IOException {
    return storage.each(names, this::read);
  }

  /**
   * Hands over some changes that have rows, a few at a time, with those rows as their entries store
   * them.
   *
   * @param wanted the changes' indexes in each entry. They come in that order
   */
  public void readRows(Map<Keys, BitSet> wanted, BiConsumer<List<Change>, Rows> use)
      throws IOException {
    List<Storage.Read> reads = new ArrayList<>();
    wanted.forEach(
        (keys, indexes) ->
            reads.add(
                new Storage.Read(keys.entry().rows(), in -> readRows(in, keys, indexes, use))));
    storage.readAll(reads);
  }

  /** As above, entry by entry in the order of each entry's first change. Deletes are left out. */
  public void readRows(Stream<Change> changes, BiConsumer<List<Change>, Rows> use)
      throws IOException {
    Map<Keys, BitSet> wanted = new LinkedHashMap<>();
    changes
        .filter(Change::hasRow)
        .forEach(c -> wanted.computeIfAbsent(c.keys(), keys -> new BitSet()).set(c.index()));
    readRows(wanted, use);
  }

  /** The JSON files go first, so that no entry is ever listed without its data. */
  public void remove(List<String> names) throws IOException {
    storage.deleteAll(names.stream().map(EntryFiles::path).toList());
    storage.deleteAll(names.stream().flatMap(n -> Stream.of(rowsPath(n), keysPath(n))).toList());
  }

  /** Removes the data that killed writers left without an entry. */
  public void removeAbandoned(Instant now) throws IOException {
    Set<String> entries = listOnce();
    for (Storage.Entry file : storage.list(FOLDER, DATA)) {
      if (!entries.contains(nameOf(file)) && file.modified().plus(WRITER_LIFETIME).isBefore(now)) {
        storage.delete(FOLDER + "/" + file.name());
      }
    }
  }

  private static String nameOf(Storage.Entry file) {
    return file.name().substring(0, NAME_LENGTH);
  }

  private static void readRows(
      InputStream in, Keys keys, BitSet indexes, BiConsumer<List<Change>, Rows> use)
      throws IOException {
    int dimension = keys.entry().shape().dimension();
    int[] next = {indexes.nextSetBit(0)};
    int[] firstRow = {0};
    RowsFile.read(
        in,
        dimension,
        keys.entry().shape().columns(),
        batch -> {
          List<Change> changes = new ArrayList<>();
          for (;
              next[0] >= 0 && keys.get(next[0]).row() < firstRow[0] + batch.rows();
              next[0] = indexes.nextSetBit(next[0] + 1)) {
            changes.add(keys.get(next[0]));
          }
          int[] rows = changes.stream().mapToInt(change -> change.row() - firstRow[0]).toArray();
          firstRow[0] += batch.rows();
          FloatBuffer vectors = FloatBuffer.allocate(rows.length * dimension);
          Arrays.stream(rows)
              .forEach(row -> vectors.put(batch.vectors(), row * dimension, dimension));
          Ids ids = keys.ids().select(changes.stream().mapToInt(Change::index).toArray());
          use.accept(changes, new Rows(ids, vectors.array(), batch.columns().select(rows)));
        });
  }
}

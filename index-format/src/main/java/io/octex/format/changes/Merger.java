package io.octex.format.changes;

import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.ColumnBlock;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Rewrites entries, to bound their number and to drop what they need no longer hold. */
final class Merger {
  /** No more entries of one shape than this stay small. */
  static final int MAX_SMALL_ENTRIES = 16;

  /** Half of them are merged at once, which bounds what a merge adds to an upsert's time. */
  private static final long SMALL_BYTES = 16 << 20;

  private static final int MERGED_AT_ONCE = MAX_SMALL_ENTRIES / 2;

  /** An entry, the changes in it that are not outdated, and about their size. */
  private record Source(Entry entry, List<Change> kept, long bytes) {}

  private Merger() {}

  /** Merges the smallest entries if there are too many. */
  static void mergeSmallEntries(ChangeLog log) throws IOException {
    Map<String, History> histories = log.histories();
    Map<List<Object>, List<Source>> small = new HashMap<>();
    for (Entry entry : log.entries()) {
      List<Change> all = log.changesOf(entry);
      List<Change> kept = all.stream().filter(change -> !isOutdated(change, histories)).toList();
      long bytes = entry.bytes() * kept.size() / Math.max(1, all.size());
      if (bytes < SMALL_BYTES) {
        small
            .computeIfAbsent(
                List.of(entry.shape(), entry.idType(), entry.early()), kind -> new ArrayList<>())
            .add(new Source(entry, kept, bytes));
      }
    }
    for (List<Source> sources : small.values()) {
      if (sources.size() > MAX_SMALL_ENTRIES) {
        List<Source> chosen = smallest(sources);
        replace(
            log,
            chosen.stream().map(Source::entry).toList(),
            chosen.stream().flatMap(source -> source.kept().stream()).toList());
      }
    }
  }

  static boolean isOutdated(Change change, Map<String, History> histories) {
    return Objects.requireNonNull(histories.get(change.id())).outdates(change);
  }

  /**
   * Writes one entry with some changes of several, and then removes those. The sources must be of
   * one kind, unless no change is kept.
   */
  static void replace(ChangeLog log, List<Entry> sources, List<Change> kept) throws IOException {
    Shape shape = sources.get(0).shape();
    Draft draft = new Draft(shape, sources.get(0).idType(), sources.get(0).early());
    for (Entry source : sources) {
      draft.cover(source.covers());
      source.batches().forEach(draft::noteBatch);
    }
    List<Change> withRows = new ArrayList<>();
    Set<Map.Entry<String, Long>> met = new HashSet<>();
    for (Change change : kept) {
      // A merge that was raced or cut short leaves two copies of a change.
      if (met.add(Map.entry(change.id(), change.sequence()))) {
        draft.add(
            change.id(), change.sequence(), change.time(), change.overrides(), change.hasRow());
        if (change.hasRow()) {
          withRows.add(change);
        }
      }
    }
    RowsFile.Table rows = gather(log.files(), shape, withRows);
    draft.write(log.files().storage(), log.covered(), rows.vectors(), rows.columns());
    log.files().remove(sources.stream().map(Entry::name).toList());
  }

  /**
   * Beyond the first few, an entry joins only a merge that is at least as large, so that a row is
   * seldom written again.
   */
  private static List<Source> smallest(List<Source> sources) {
    List<Source> chosen = new ArrayList<>();
    long bytes = 0;
    for (Source next : sources.stream().sorted(Comparator.comparingLong(Source::bytes)).toList()) {
      if (chosen.size() >= MERGED_AT_ONCE && (next.bytes() > bytes || bytes >= SMALL_BYTES)) {
        break;
      }
      chosen.add(next);
      bytes += next.bytes();
    }
    return chosen;
  }

  /** Holds one source at a time. The changes come entry by entry, and are copied in that order. */
  private static RowsFile.Table gather(EntryFiles files, Shape shape, List<Change> changes)
      throws IOException {
    int dimension = shape.dimension();
    FloatBuffer vectors = FloatBuffer.allocate(changes.size() * dimension);
    ColumnBlock columns = new ColumnBlock(shape.columns());
    files.forEachEntry(
        changes,
        (own, source) -> {
          for (Change change : own) {
            vectors.put(source.vectors(), change.row() * dimension, dimension);
            columns.add(source.columns(), change.row());
          }
        });
    return new RowsFile.Table(dimension, vectors.array(), columns);
  }
}

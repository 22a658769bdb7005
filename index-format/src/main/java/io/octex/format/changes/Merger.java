package io.octex.format.changes;

import io.octex.lattice.column.ColumnBlock;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rewrites entries, to bound their number and to drop what they need no longer hold. */
final class Merger {
  /** No more entries of one shape than this stay small. */
  static final int MAX_SMALL_ENTRIES = 16;

  /** Half of them are merged at once, which bounds what a merge adds to an upsert's time. */
  private static final long SMALL_BYTES = 16 << 20;

  private static final int MERGED_AT_ONCE = MAX_SMALL_ENTRIES / 2;

  /** Readers hold the keys of outdated changes too, so an entry with so many is written again. */
  static final int MANY_CHANGES = 10_000;

  /** An entry, and about the size of the changes in it that are not outdated. */
  private record Source(Keys keys, long bytes) {}

  private Merger() {}

  /**
   * Merges the smallest entries if there are too many, and rewrites those that are half outdated.
   */
  static void merge(Standing standing) throws IOException {
    Map<List<Object>, List<Source>> small = new HashMap<>();
    for (Keys keys : standing.log().keys()) {
      Entry entry = keys.entry();
      int outdated = standing.marked(keys, Standing.Mark.OUTDATED).cardinality();
      Source source =
          new Source(keys, entry.bytes() * (keys.size() - outdated) / Math.max(1, keys.size()));
      if (outdated >= Math.max(MANY_CHANGES, keys.size() / 2)) {
        replace(standing, List.of(source));
      } else if (source.bytes() < SMALL_BYTES) {
        small
            .computeIfAbsent(
                List.of(entry.shape(), entry.idType(), entry.early()), kind -> new ArrayList<>())
            .add(source);
      }
    }
    for (List<Source> sources : small.values()) {
      if (sources.size() > MAX_SMALL_ENTRIES) {
        replace(standing, smallest(sources));
      }
    }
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
        draft.add(change.id(), change.stamp(), change.hasRow());
        if (change.hasRow()) {
          withRows.add(change);
        }
      }
    }
    FloatBuffer vectors = FloatBuffer.allocate(withRows.size() * shape.dimension());
    ColumnBlock columns = new ColumnBlock(shape.columns());
    log.files()
        .readRows(
            withRows.stream(),
            (changes, rows) -> {
              vectors.put(rows.vectors());
              columns.addAll(rows.columns());
            });
    draft.write(log.files().storage(), log.covered(), vectors.array(), columns);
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

  private static void replace(Standing standing, List<Source> sources) throws IOException {
    replace(
        standing.log(),
        sources.stream().map(source -> source.keys().entry()).toList(),
        sources.stream()
            .flatMap(source -> source.keys().changes())
            .filter(c -> !standing.marked(c.keys(), Standing.Mark.OUTDATED).get(c.index()))
            .toList());
  }
}

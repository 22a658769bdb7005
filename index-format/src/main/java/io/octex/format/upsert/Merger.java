package io.octex.format.upsert;

import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.Draft;
import io.octex.format.log.Entry;
import io.octex.format.log.Keys;
import io.octex.format.log.RowSchema;
import io.octex.format.view.LogView;
import io.octex.lattice.column.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rewrites entries, to bound their number and to drop what they need no longer hold. */
public final class Merger {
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
  static void merge(LogView view) throws IOException {
    Map<List<Object>, List<Source>> small = new HashMap<>();
    for (Keys keys : view.log().keys()) {
      Entry entry = keys.entry();
      int outdated = view.marked(keys, LogView.Mark.OUTDATED).cardinality();
      Source source =
          new Source(keys, entry.bytes() * (keys.size() - outdated) / Math.max(1, keys.size()));
      if (outdated >= Math.max(MANY_CHANGES, keys.size() / 2)) {
        replace(view, List.of(source));
      } else if (source.bytes() < SMALL_BYTES) {
        small
            .computeIfAbsent(
                List.of(entry.shape(), entry.idType(), entry.early()), kind -> new ArrayList<>())
            .add(source);
      }
    }
    for (List<Source> sources : small.values()) {
      if (sources.size() > MAX_SMALL_ENTRIES) {
        replace(view, smallest(sources));
      }
    }
  }

  /**
   * Writes one entry with some changes of several, and then removes those. The sources must be of
   * one kind, unless no change is kept.
   */
  public static void replace(ChangeLog log, List<Entry> sources, List<Change> kept)
      throws IOException {
    RowSchema shape = sources.get(0).shape();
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
    List<Rows> blocks =
        new ArrayList<>(List.of(Rows.none(sources.get(0).idType(), shape.columns())));
    log.files().readRows(withRows.stream(), (changes, rows) -> blocks.add(rows));
    draft.write(log.files().storage(), log.covered(), Rows.concat(blocks));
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

  private static void replace(LogView view, List<Source> sources) throws IOException {
    replace(
        view.log(),
        sources.stream().map(source -> source.keys().entry()).toList(),
        sources.stream()
            .flatMap(source -> source.keys().changes())
            .filter(c -> !view.marked(c.keys(), LogView.Mark.OUTDATED).get(c.index()))
            .toList());
  }
}

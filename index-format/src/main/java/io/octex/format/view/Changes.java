package io.octex.format.view;

import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.NumberedFiles;
import io.octex.format.history.Version;
import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.Keys;
import io.octex.lattice.data.IdTable;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.IoFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The upserts and deletes that one build has at one moment, without the upserted rows. A delete
 * hides an id's row, built or upserted, unless the change that rules the id names the delete.
 * Immutable.
 */
public final class Changes {

  /** Where an id's row is from, if not from the upsert with some sequence. */
  private static final long BUILT = 0;

  private static final long NO_ROW = -1;

  private final Version version;
  private final LogView view;
  private final KnownDeletes deletes;

  /** The ids of the deletes by their names, and under one more name the outdated ids. */
  private final Map<String, Ids> hiding;

  /** The ids whose rows are hidden because their later upserts could not be loaded. */
  private final Ids outdated;

  private Changes(Version version, LogView view, KnownDeletes deletes, Ids outdated) {
    this.version = version;
    this.view = view;
    this.deletes = deletes;
    this.outdated = outdated;
    hiding = deletes.applyingTo(version.manifest());
    if (outdated.size() > 0) {
      hiding.put(
          "outdated " + IntStream.range(0, outdated.size()).mapToLong(outdated::hash).sum(),
          outdated);
    }
  }

  /** No upsert and no delete. Nothing is read. */
  public static Changes none(Version version) {
    return new Changes(
        version,
        LogView.unread(version, Settlement.NONE),
        KnownDeletes.NONE,
        new Ids(version.manifest().idType()));
  }

  public KnownDeletes deletes() {
    return deletes;
  }

  /**
   * Reads what is new in the log. It fails if an entry is damaged or lost. The use is repeated if a
   * merge takes away a file that it reads.
   *
   * @param next read before this call, so that an undo never shows a row that has been erased
   */
  public <T> T refresh(KnownDeletes next, IoFunction<Changes, T> use) throws IOException {
    return read(
        next,
        now -> {
          if (!now.view.log().equals(view.log())) {
            // Once a build is pruned, the log no longer keeps the changes that only it needs.
            version.files().storage().checkSize(version.manifestFile());
          }
          return use.apply(now);
        });
  }

  /**
   * Hides what later deletes do, and brings no row back. An undo counts only with a log that was
   * read after it, since a prune may have erased the rows in between.
   */
  public Changes narrowed(KnownDeletes later) {
    return new Changes(version, view, later.plus(deletes), outdated);
  }

  /** For when a refresh has failed: reads only which ids have changed, and hides their rows. */
  public Changes lessOutdated() throws IOException {
    return read(deletes, this::lessOutdatedBy);
  }

  /** Hides the rows that a later state has replaced or deleted, and brings none in their place. */
  public Changes lessOutdatedBy(Changes later) {
    boolean settled = !later.view.settlement().name().equals(view.settlement().name());
    Ids changed = later.since(this).hidden();
    Ids all = new Ids(outdated.type());
    all.addAll(outdated);
    // A change that has only been pruned, along with this build, is not outdated.
    IntStream.range(0, changed.size())
        .filter(i -> settled || later.view.ruling(changed, i).isPresent())
        .forEach(i -> all.add(changed, i));
    return new Changes(version, view, deletes, all);
  }

  /** It looks only at the ids of the entries and deletes that just one of the two states has. */
  public Delta since(Changes earlier) {
    IdType type = outdated.type();
    Ids hidden = new Ids(type);
    Ids touched = touchedSince(earlier, hidden);
    IdTable table = new IdTable(touched);
    long[] before = earlier.sources(touched, table);
    long[] after = sources(touched, table);
    Ids restored = new Ids(type);
    Ids upserted = new Ids(type);
    Map<Keys, BitSet> rows = new LinkedHashMap<>();
    for (int i = 0; i < touched.size(); i++) {
      if (before[i] != after[i] && table.find(touched, i) == i) {
        if (before[i] != NO_ROW) {
          hidden.add(touched, i);
        }
        if (after[i] == BUILT) {
          restored.add(touched, i);
        } else if (after[i] != NO_ROW) {
          upserted.add(touched, i);
          Change change = view.ruling(touched, i).orElseThrow();
          rows.computeIfAbsent(change.keys(), keys -> new BitSet()).set(change.index());
        }
      }
    }
    return new Delta(
        hidden,
        restored,
        upserted,
        use ->
            view.log()
                .files()
                .readRows(rows, (changes, some) -> use.accept(view.target().fit(some))),
        Place.of(view.log().covered(), view.settlement().name(), hiding.keySet()),
        view.pending());
  }

  private <T> T read(KnownDeletes next, IoFunction<Changes, T> use) throws IOException {
    Ids none = new Ids(outdated.type());
    // Polling an index that has no log costs one listing.
    boolean first = deletes.equals(KnownDeletes.NONE);
    ChangeLog known = view.log();
    if (known.keys().isEmpty()
        && (first ? ChangeLog.neverBegun(version) : known.files().listOnce().isEmpty())) {
      return use.apply(new Changes(version, view, next, none));
    }
    NumberedFiles stored = NumberedFiles.settlements(version.files());
    Optional<String> name = stored.inForce();
    LogView from =
        name.orElse("").equals(view.settlement().name())
            ? view
            : LogView.unread(version, Settlement.read(stored, name));
    return from.log()
        .refresh(
            log -> {
              log.requireAll(known.covered());
              return use.apply(new Changes(version, from.in(log), next, none));
            });
  }

  /**
   * The ids whose rows may differ, with repeats. Those that only a new delete knows go straight to
   * {@code hidden}, since there may be many millions.
   */
  private Ids touchedSince(Changes earlier, Ids hidden) {
    Ids touched = new Ids(hidden.type());
    view.log()
        .difference(earlier.view.log())
        .forEach(keys -> touched.addAll(keys.ids().as(hidden.type())));
    earlier.hiding.forEach(
        (name, ids) -> {
          if (!hiding.containsKey(name)) {
            touched.addAll(ids);
          }
        });
    hiding.forEach(
        (name, ids) -> {
          for (int i = 0, count = earlier.hiding.containsKey(name) ? 0 : ids.size();
              i < count;
              i++) {
            (view.ruling(ids, i).isEmpty() ? hidden : touched).add(ids, i);
          }
        });
    return touched;
  }

  /** Where the row of each id is from. Of an id that repeats, only the first place counts. */
  private long[] sources(Ids ids, IdTable table) {
    long[] sources = new long[ids.size()];
    List<List<String>> overrides = new ArrayList<>(Collections.nCopies(ids.size(), List.of()));
    for (int i = 0; i < ids.size() && !view.target().positional(); i++) {
      Change ruling = view.ruling(ids, i).orElse(null);
      if (ruling != null) {
        LogView.Mark mark = view.markOf(ruling);
        sources[i] = mark == null ? BUILT : mark == LogView.Mark.ROW ? ruling.sequence() : NO_ROW;
        overrides.set(i, ruling.overrides());
      }
    }
    hiding.forEach(
        (name, deleted) -> {
          for (int i = 0; i < deleted.size() && ids.size() > 0; i++) {
            int at = table.find(deleted, i);
            if (at != IdTable.ABSENT && !overrides.get(at).contains(name)) {
              sources[at] = NO_ROW;
            }
          }
        });
    return sources;
  }
}

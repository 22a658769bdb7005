package io.octex.format.settle;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Lease;
import io.octex.format.history.NumberedFiles;
import io.octex.format.history.Pruner;
import io.octex.format.history.StoredBuild;
import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.Entry;
import io.octex.format.log.Keys;
import io.octex.format.log.Sequences;
import io.octex.format.log.Ticket;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.format.upsert.Merger;
import io.octex.format.view.Settlement;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Removes from the log the changes that are outdated, or that every stored build has settled, and
 * erases the upserted rows that a delete has hidden since before every stored build. Run it after
 * the builds are pruned.
 */
public final class LogPruner {
  /**
   * What a prune takes from the log.
   *
   * @param settled the changes that no stored build needs
   * @param erased the deleted rows, whose ids stay deleted whatever is undone
   */
  public record Result(long settled, long erased) {}

  /** An entry that loses something, and what stays of it. */
  private record Rewrite(Entry entry, List<Change> kept) {}

  private final ChangeLog log;
  private final Optional<List<Settlement>> settlements;
  private final Map<String, List<String>> deletes;
  private final List<Rewrite> rewrites = new ArrayList<>();
  private long settled;
  private long erased;

  /**
   * The deletes are read after the log. A row that was upserted after an undo does not name the
   * undone delete, and would seem to be hidden by it.
   */
  private LogPruner(ChangeLog log, Optional<List<Settlement>> settlements) throws IOException {
    this.log = log;
    this.settlements = settlements;
    deletes =
        KnownDeletes.NONE
            .refresh(new Deletes(log.files().storage()))
            .requireAllRead()
            .holding(log.changesBeyond(Sequences.NONE).map(Change::id).collect(Collectors.toSet()));
    for (Keys keys : log.keys()) {
      List<Change> all = keys.changes().toList();
      List<Change> kept = all.stream().flatMap(change -> remainsOf(change).stream()).toList();
      if (kept.size() < all.size() || rows(kept) < rows(all)) {
        rewrites.add(new Rewrite(keys.entry(), kept));
      }
    }
  }

  /** What {@link #prune} would do once these builds are removed. It writes nothing. */
  public static Result dryRun(Storage storage, Set<String> removed) throws IOException {
    ChangeLog log = ChangeLog.unread(storage).refresh();
    return log.entries().isEmpty()
        ? new Result(0, 0)
        : new LogPruner(log, settlements(storage, removed, Instant.now())).result();
  }

  public static Result prune(Storage storage) throws IOException {
    ChangeLog log = ChangeLog.unread(storage).refresh();
    if (log.entries().isEmpty() && Ticket.open(storage).isEmpty()) {
      return new Result(0, 0);
    }
    Instant now = Pruner.storageTime(storage);
    Ticket.removeAbandoned(log, now);
    log.files().removeAbandoned(now);
    Optional<List<Settlement>> settlements = settlements(storage, Set.of(), now);
    return log.refresh(current -> new LogPruner(current, settlements).run());
  }

  /** It fails with a missing file if a merge has come first, and is then repeated. */
  private Result run() throws IOException {
    List<Entry> emptied = new ArrayList<>();
    for (Rewrite rewrite : rewrites) {
      if (rewrite.kept().isEmpty()) {
        emptied.add(rewrite.entry());
      } else {
        Merger.replace(log, List.of(rewrite.entry()), rewrite.kept());
      }
    }
    if (!emptied.isEmpty()) {
      log.keys().stream()
          .filter(keys -> keys.size() == 0)
          .forEach(keys -> emptied.add(keys.entry()));
      Merger.replace(log, emptied, List.of());
    }
    return result();
  }

  private Result result() {
    return new Result(settled, erased);
  }

  private Optional<Change> remainsOf(Change change) {
    if (log.history(change).outdates(change)) {
      return Optional.empty();
    }
    if (isSettledForGood(change)) {
      // While the delete lasts, only this change says that it no longer hides the built row.
      boolean overrides =
          !Collections.disjoint(change.overrides(), deletes.getOrDefault(change.id(), List.of()));
      settled += change.hasRow() || !overrides ? 1 : 0;
      return overrides ? Optional.of(change.withoutRow()) : Optional.empty();
    }
    if (change.hasRow() && isDeletedForGood(change)) {
      erased++;
      return Optional.of(change.withoutRow());
    }
    return Optional.of(change);
  }

  /** A younger delete may be a mistake, and its undo must bring the row back. */
  private boolean isDeletedForGood(Change change) {
    return settlements.isPresent()
        && deletes.getOrDefault(change.id(), List.of()).stream()
            .filter(delete -> !change.overrides().contains(delete))
            .anyMatch(
                delete -> settlements.get().stream().allMatch(s -> s.deletes().contains(delete)));
  }

  private boolean isSettledForGood(Change change) {
    return settlements.isPresent()
        && settlements.get().stream().allMatch(each -> each.settlesForGood(change));
  }

  /**
   * Every settlement that is or may come to be in force; empty while a writer runs, whose own is
   * not yet known. One that starts later settles all that the live version has.
   */
  private static Optional<List<Settlement>> settlements(
      Storage storage, Set<String> ignored, Instant now) throws IOException {
    if (Lease.anyHeld(storage, now)) {
      return Optional.empty();
    }
    List<Settlement> all = new ArrayList<>();
    for (StoredBuild build : StoredBuild.list(storage)) {
      NumberedFiles stored = NumberedFiles.settlements(new BuildFiles(storage, build.build()));
      if (!ignored.contains(build.build())) {
        Optional<String> latest = stored.latest();
        // An unfinished build finds its settlement anew when it is run again.
        if (build.state() != StoredBuild.State.UNFINISHED || latest.isPresent()) {
          all.add(Settlement.read(stored, latest));
          all.add(Settlement.read(stored, stored.inForce()));
        }
      }
    }
    return all.isEmpty() ? Optional.empty() : Optional.of(all);
  }

  private static long rows(List<Change> changes) {
    return changes.stream().filter(Change::hasRow).count();
  }
}

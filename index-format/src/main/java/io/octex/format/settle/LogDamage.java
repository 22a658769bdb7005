package io.octex.format.settle;

import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.history.Version;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.Draft;
import io.octex.format.log.Entry;
import io.octex.format.log.EntryFiles;
import io.octex.format.log.RowSchema;
import io.octex.format.log.Sequences;
import io.octex.format.log.Ticket;
import io.octex.format.storage.Storage;
import io.octex.format.view.Settlement;
import io.octex.lattice.column.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the log's damaged and lost entries, and gives them up if asked to. */
public final class LogDamage {
  private final EntryFiles files;
  private final List<Entry> sound = new ArrayList<>();
  private final List<String> damaged = new ArrayList<>();
  private final List<IndexException> faults = new ArrayList<>();

  /** The sequences that no sound entry covers, though some entry did. */
  private final Sequences lost;

  private LogDamage(EntryFiles files, Set<String> names, Sequences settled) throws IOException {
    this.files = files;
    Sequences known = settled;
    for (String name : names) {
      try {
        Entry entry = files.read(name);
        known = known.union(entry.follows()).union(entry.covers());
        files.storage().read(entry.keys(), in -> name);
        files.storage().read(entry.rows(), in -> name);
        sound.add(entry);
      } catch (IndexException.Corrupt | IndexException.Missing e) {
        known = known.union(Sequences.of(EntryFiles.sequenceOf(name)));
        damaged.add(name);
        faults.add(e);
      }
    }
    lost = known.minus(covered());
    if (!lost.isEmpty() && faults.isEmpty()) {
      faults.add(files.lost(lost));
    }
  }

  /** Reads every file of the log, and the settlement of a version. */
  public static List<IndexException> faults(Version version) throws IOException {
    List<IndexException> faults = new ArrayList<>();
    Sequences settled = Sequences.NONE;
    try {
      if (!ChangeLog.neverBegun(version)) {
        settled = Settlement.inForce(version.files()).seen();
      }
    } catch (IndexException e) {
      faults.add(e);
    }
    faults.addAll(survey(version.files().storage(), settled).faults);
    return faults;
  }

  /**
   * Makes the log usable again without its damaged and lost entries, and returns their sequences as
   * ranges. The ids that they changed go back to their earlier rows.
   */
  public static Optional<String> giveUp(Storage storage) throws IOException {
    Manifest live = Version.live(storage).manifest();
    Sequences settled = Settlement.ofLiveVersion(storage).seen();
    LogDamage damage = survey(storage, settled);
    if (damage.faults.isEmpty()) {
      return Optional.empty();
    }
    // An entry that cannot be read does not say what it covers, so all gaps are closed.
    Sequences open = Ticket.open(storage);
    damage = survey(storage, settled);
    Sequences gaps =
        Sequences.upTo(damage.lost.highest())
            .minus(damage.covered())
            .minus(open)
            .union(damage.lost);
    if (!gaps.isEmpty()) {
      Draft standIn = new Draft(RowSchema.of(live), live.idType(), false);
      standIn.cover(gaps);
      standIn.write(storage, damage.covered(), Rows.none(live.idType(), live.columns()));
    }
    damage.files.remove(damage.damaged);
    return Optional.of(gaps.toString()).filter(ranges -> !ranges.isEmpty());
  }

  /** What a merge removes meanwhile looks damaged, so faults count only if the listing has held. */
  private static LogDamage survey(Storage storage, Sequences settled) throws IOException {
    EntryFiles files = new EntryFiles(storage);
    Set<String> listed = files.listAfter(files.listOnce());
    while (true) {
      LogDamage damage = new LogDamage(files, listed, settled);
      Set<String> again = files.listAfter(listed);
      if (damage.faults.isEmpty() || again.equals(listed)) {
        return damage;
      }
      listed = again;
    }
  }

  private Sequences covered() {
    return sound.stream().map(Entry::covers).reduce(Sequences.NONE, Sequences::union);
  }
}

package io.octex.format.changes;

import io.octex.format.history.Settlements;
import io.octex.format.history.Version;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The upserts that a finished build can neither settle nor use, with all else that is pending in
 * it. Their ids have no row in that build until they are upserted again or settled.
 *
 * @param ids in the order of their upserts
 * @param causes a line for each
 */
public record LeftBehind(List<String> ids, List<String> causes, Pending pending) {
  /** As a reader of the build finds them. It reads the pending rows, an entry at a time. */
  public static LeftBehind in(Version version) throws IOException {
    return under(version, new Settlements(version.files()).inForce());
  }

  /** As they will be once a commit puts this settlement of the build in force. */
  public static LeftBehind under(Version version, Optional<String> settlement) throws IOException {
    if (ChangeLog.neverBegun(version)) {
      return new LeftBehind(List.of(), List.of(), Pending.NONE);
    }
    Settlement settled = Settlement.read(new Settlements(version.files()), settlement);
    VectorFormat format = version.files().readModel(version.manifest()).format();
    Target target = Target.of(version.manifest());
    return ChangeLog.unread(version.files().storage())
        .refresh(log -> find(log.files(), Standing.of(log, settled, target), target, format));
  }

  private static LeftBehind find(
      EntryFiles files, Standing standing, Target target, VectorFormat format) throws IOException {
    List<Change> unsearchable = new ArrayList<>();
    files.forEachEntry(
        standing.inForce().values().stream().filter(Change::hasRow).toList(),
        (changes, rows) ->
            changes.stream()
                .filter(change -> format.queryFault(rows.vector(change.row())).isPresent())
                .forEach(unsearchable::add));
    List<Change> all =
        Stream.concat(standing.leftBehind().stream(), unsearchable.stream())
            .sorted(Remarks.OLDEST_FIRST)
            .toList();
    return new LeftBehind(
        all.stream().map(Change::id).toList(),
        Remarks.leftBehind(all, target),
        standing.pending(unsearchable.size()));
  }
}

package io.octex.format.changes;

import io.octex.format.history.Settlements;
import io.octex.format.history.Version;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The upserts that a finished build can neither settle nor use, with all else that is pending in
 * it. Their ids have no row in that build until they are upserted again or settled.
 *
 * @param ids in the order of their upserts
 * @param causes a line for each
 */
public record LeftBehind(List<String> ids, List<String> causes, Pending pending) {
  /** As a reader of the build finds them. It reads the pending rows. */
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
    Standing unread = Standing.unread(version, settled);
    return unread.log().refresh(log -> find(unread.in(log), format));
  }

  private static LeftBehind find(Standing standing, VectorFormat format) throws IOException {
    List<Change> unsearchable = new ArrayList<>();
    standing
        .log()
        .files()
        .readRows(
            standing.marked(Standing.Mark.ROW),
            (changes, rows) ->
                IntStream.range(0, rows.size())
                    .filter(row -> format.queryFault(rows.vector(row)).isPresent())
                    .forEach(row -> unsearchable.add(changes.get(row))));
    List<Change> all =
        Stream.concat(standing.marked(Standing.Mark.LEFT_BEHIND), unsearchable.stream())
            .sorted(Remarks.OLDEST_FIRST)
            .toList();
    return new LeftBehind(
        all.stream().map(Change::id).toList(),
        Remarks.leftBehind(all, standing.target()),
        standing.pending().withUnsearchable(unsearchable.size()));
  }
}

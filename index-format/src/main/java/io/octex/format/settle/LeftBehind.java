package io.octex.format.settle;

import io.octex.format.history.NumberedFiles;
import io.octex.format.history.Version;
import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.view.LogView;
import io.octex.format.view.Pending;
import io.octex.format.view.Settlement;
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
    return under(version, NumberedFiles.settlements(version.files()).inForce());
  }

  /** As they will be once a commit puts this settlement of the build in force. */
  public static LeftBehind under(Version version, Optional<String> settlement) throws IOException {
    if (ChangeLog.neverBegun(version)) {
      return new LeftBehind(List.of(), List.of(), Pending.NONE);
    }
    Settlement settled = Settlement.read(NumberedFiles.settlements(version.files()), settlement);
    VectorFormat format = version.files().readModel(version.manifest()).format();
    LogView unread = LogView.unread(version, settled);
    return unread.log().refresh(log -> find(unread.in(log), format));
  }

  private static LeftBehind find(LogView view, VectorFormat format) throws IOException {
    List<Change> unsearchable = new ArrayList<>();
    view.log()
        .files()
        .readRows(
            view.marked(LogView.Mark.ROW),
            (changes, rows) ->
                IntStream.range(0, rows.size())
                    .filter(row -> format.queryFault(rows.vector(row)).isPresent())
                    .forEach(row -> unsearchable.add(changes.get(row))));
    List<Change> all =
        Stream.concat(view.marked(LogView.Mark.LEFT_BEHIND), unsearchable.stream())
            .sorted(Warnings.OLDEST_FIRST)
            .toList();
    return new LeftBehind(
        all.stream().map(Change::id).toList(),
        Warnings.leftBehind(all, view.target()),
        view.pending().withUnsearchable(unsearchable.size()));
  }
}

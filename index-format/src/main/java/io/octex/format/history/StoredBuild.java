package io.octex.format.history;

import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A build's folder, and where it stands in the index's history.
 *
 * @param time by the storage's clock: the last commit of a live or earlier build, and otherwise the
 *     last write to the folder
 */
public record StoredBuild(String build, State state, long bytes, Instant time) {
  /** In the order of a listing. */
  public enum State {
    LIVE,
    /** Was live, and a rollback can return to it. */
    EARLIER,
    /** Was rolled back. */
    REJECTED,
    /** Is finished, but was never live. */
    HELD,
    /** Is running, or was killed. */
    UNFINISHED
  }

  /** The live build, the earlier ones in the order in which rollbacks reach them, then the rest. */
  public static List<StoredBuild> list(Storage storage) throws IOException {
    Commits commits = new Commits(storage);
    Map<String, Instant> published = new LinkedHashMap<>();
    commits.newestFirst().forEach((name, time) -> published.putIfAbsent(name.build(), time));
    List<String> history = List.copyOf(published.keySet());
    List<String> rejected = commits.rejected();

    List<StoredBuild> builds = new ArrayList<>();
    for (Storage.Entry entry : storage.list(BuildFiles.FOLDER, BuildFiles.ID)) {
      if (!entry.folder()) {
        continue;
      }
      String build = entry.name();
      BuildFolder folder = BuildFolder.list(new BuildFiles(storage, build));
      if (published.containsKey(build) || folder.isBuild()) {
        State state = stateOf(history.indexOf(build), rejected.contains(build), folder);
        Instant written = folder.lastWrite();
        builds.add(
            new StoredBuild(
                build,
                state,
                folder.bytes(),
                state == State.REJECTED ? written : published.getOrDefault(build, written)));
      }
    }
    builds.sort(
        Comparator.comparing(StoredBuild::state).thenComparing(b -> history.indexOf(b.build())));
    return builds;
  }

  private static State stateOf(int placeInHistory, boolean rejected, BuildFolder folder) {
    if (placeInHistory == 0) {
      return State.LIVE;
    }
    if (rejected) {
      return State.REJECTED;
    }
    if (placeInHistory > 0) {
      return State.EARLIER;
    }
    return folder.isFinished() ? State.HELD : State.UNFINISHED;
  }
}

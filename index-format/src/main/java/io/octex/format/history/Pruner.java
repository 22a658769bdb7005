package io.octex.format.history;

import io.octex.format.resume.Receipts;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Removes the builds that {@link Retention} no longer wants, and what killed writers left behind.
 *
 * <p>It marks a build and then checks the leases; a writer takes its {@link Lease} and then checks
 * the marks. Whoever sees the other stops.
 */
public final class Pruner {
  private static final String MARKS = "marks";
  private static final Pattern MARK = Pattern.compile("([0-9a-f]+-)?[0-9a-f]{32}");

  private final Storage storage;
  private final Commits commits;
  private final int keep;

  /** Makes a pruner that keeps {@code keep} versions, the live one among them. */
  public Pruner(Storage storage, int keep) {
    InvalidInputException.checkRange("the number of versions to keep", keep, 1, Integer.MAX_VALUE);
    this.storage = storage;
    this.keep = keep;
    commits = new Commits(storage);
  }

  /**
   * What {@link #prune} would remove. It writes nothing, so it ages leases by this host's clock.
   */
  public List<StoredBuild> dryRun() throws IOException {
    return Retention.survey(storage, keep, Instant.now()).unwanted();
  }

  /** Returns the builds that it removed. */
  public List<StoredBuild> prune() throws IOException {
    commits.live(); // A mistyped location is refused before it is written to.
    List<StoredBuild> removed = new ArrayList<>();
    try (Heartbeat clock = new Heartbeat(storage, MARKS + "/" + Heartbeat.token())) {
      Retention retention = Retention.survey(storage, keep, clock.renew());
      for (StoredBuild build : retention.unwanted()) {
        try (Heartbeat mark =
            new Heartbeat(storage, MARKS + "/" + build.build() + "-" + Heartbeat.token())) {
          Instant now = mark.renew();
          // Leases are listed before commits, because a writer commits before it drops its lease.
          if (Leases.list(storage).claimed(build.build(), now)) {
            continue;
          }
          if (!retention.isCurrent(storage)) {
            retention = Retention.survey(storage, keep, now);
          }
          if (retention.unwanted().stream().anyMatch(b -> b.build().equals(build.build()))) {
            remove(new BuildFiles(storage, build.build()));
            removed.add(build);
          }
        }
      }
      for (Claims.Claim claim : retention.removableClaims(removed)) {
        storage.delete(claim.path());
      }
      sweep(clock.renew());
    }
    return removed;
  }

  /** Reads the storage's clock, by a write that the next prune removes if this one cannot. */
  public static Instant storageTime(Storage storage) throws IOException {
    try (Heartbeat clock = new Heartbeat(storage, MARKS + "/" + Heartbeat.token())) {
      return clock.renew();
    }
  }

  static boolean marked(BuildFiles files, Instant now) throws IOException {
    return files.storage().list(MARKS, MARK).stream()
        .anyMatch(
            mark -> mark.name().startsWith(files.build() + "-") && Heartbeat.alive(mark, now));
  }

  /**
   * Removes the commits, then the manifest, then the rest. A prune that is killed thus leaves what
   * looks like an unfinished build, never a finished one with files missing.
   */
  private void remove(BuildFiles files) throws IOException {
    // From the oldest, so that no earlier settlement of the build comes back into force.
    List<Commits.Name> names = new ArrayList<>(commits.names());
    Collections.reverse(names);
    for (Commits.Name name : names) {
      if (name.build().equals(files.build())) {
        storage.delete(name.path());
      }
    }
    storage.delete(files.manifestPath());
    storage.delete(files.skippedPath());
    new Receipts(files).clear();
    BuildFolder.list(files).remove();
  }

  /** Removes what killed processes left behind. */
  private void sweep(Instant now) throws IOException {
    for (Storage.Entry lease : Leases.list(storage).removable(now)) {
      storage.delete(Leases.FOLDER + "/" + lease.name());
    }
    for (Storage.Entry mark : storage.list(MARKS, MARK)) {
      if (mark.isEmptyFile() && !Heartbeat.alive(mark, now)) {
        storage.delete(MARKS + "/" + mark.name());
      }
    }
    storage.deleteAbandonedWrites(now);
  }
}

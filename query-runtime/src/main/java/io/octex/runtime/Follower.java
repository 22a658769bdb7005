package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Calibrations;
import io.octex.format.history.Commit;
import io.octex.format.history.Commits;
import io.octex.format.history.Version;
import io.octex.format.storage.Storage;
import io.octex.format.tables.BuildFiles;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.internal.Engines;
import io.octex.runtime.internal.LoadedIndex;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link View} in step with storage. A new version is loaded and checked beside the old
 * one, which is freed when its last search has ended. A load can take minutes, so deletes are
 * followed meanwhile, under a lock of their own.
 */
final class Follower implements AutoCloseable {
  /** A version that failed to load is tried again this seldom, since each try reads all of it. */
  private static final Duration RETRY = Duration.ofMinutes(5);

  private record Failure(Optional<Commits.Name> head, String reason, long nanoTime) {}

  private final Storage storage;
  private final OpenOptions options;
  private final Engines engines;
  private final AtomicLong swaps = new AtomicLong();
  private final Refreshes deleteRefreshes = new Refreshes();
  private final Refreshes versionRefreshes = new Refreshes();

  /** Held while a version or a calibration is read, and taken before {@link #viewLock}. */
  private final Object versionLock = new Object();

  /** Held while the view is replaced, and while deletes are read. */
  private final Object viewLock = new Object();

  private volatile View view;
  private volatile boolean closed;
  private @Nullable Failure failedVersion;
  private Optional<Commits.Name> head;

  Follower(String location, OpenOptions options) throws IOException {
    this.options = options;
    storage = new Storage(location, options.hadoop());
    Commit commit = options.build() == null ? new Commits(storage).live() : null;
    Version version =
        commit == null
            ? Version.named(storage, Objects.requireNonNull(options.build()))
            : Version.of(storage, commit);
    head = Optional.ofNullable(commit).map(Follower::nameOf);
    Optional<String> idle = idleShardGroup(version.manifest());
    if (idle.isPresent()) {
      throw new InvalidInputException(idle.get());
    }
    engines = Engines.open(options);
    try {
      KnownDeletes deletes = deletesFor(version.manifest(), KnownDeletes.NONE);
      LoadedIndex index = LoadedIndex.load(version, engines, options);
      try {
        view = viewOf(index, commit, deletesFor(version.manifest(), deletes));
      } catch (IOException | RuntimeException | Error e) {
        index.close();
        throw e;
      }
    } catch (IOException | RuntimeException | Error e) {
      engines.close();
      throw e;
    }
  }

  View view() {
    return view;
  }

  Status status(Auditor auditor) {
    View now = view;
    LoadedIndex index = now.index();
    return new Status(
        now.efforts().manifest(),
        now.published(),
        index.shardNumbers().stream().boxed().toList(),
        index.placement(),
        index.engineBytes(),
        now.hiddenIds(),
        swaps.get(),
        deleteRefreshes.failures() + versionRefreshes.failures(),
        failure(),
        Collections.min(List.of(deleteRefreshes.succeeded(), versionRefreshes.succeeded())),
        engines.batches(),
        engines.batchedQueries(),
        auditor.status(now.efforts().audits().results()));
  }

  /**
   * Throws nothing, not even an error: a scheduled task that throws is silently never run again.
   */
  void refreshDeletes() {
    synchronized (viewLock) {
      if (!closed) {
        deleteRefreshes.run(this::followDeletes);
      }
    }
  }

  /** Follows the live version and its calibration. It throws nothing either. */
  void refreshVersion(boolean retryNow) {
    synchronized (versionLock) {
      if (!closed) {
        versionRefreshes.run(
            reasons -> {
              if (options.build() == null) {
                followVersion(retryNow, reasons);
              }
              followCalibration(reasons);
              // Its empty answers still merge with the other groups', so the version is served.
              idleShardGroup(view.index().manifest()).ifPresent(reasons::add);
            });
      }
    }
  }

  @Override
  public void close() {
    synchronized (versionLock) {
      synchronized (viewLock) {
        if (!closed) {
          closed = true;
          try (engines) {
            view.index().close();
          }
        }
      }
    }
  }

  /** A hung mount gives no error to report, so a look at the deletes that never ends is one. */
  private @Nullable String failure() {
    Set<String> reasons = new LinkedHashSet<>(deleteRefreshes.reasons());
    reasons.addAll(versionRefreshes.reasons());
    if (reasons.isEmpty() && deleteRefreshes.isOverdue(storage.timeout())) {
      return "reading the deletes of "
          + storage.location()
          + " has taken more than "
          + storage.timeout().toSeconds()
          + " seconds";
    }
    return reasons.isEmpty() ? null : String.join("; ", reasons);
  }

  private void followDeletes(List<String> reasons) {
    try {
      KnownDeletes deletes = view.deletes().refresh(new Deletes(storage));
      view = view.withDeletes(deletes);
      deletes.unread().forEach(fault -> reasons.add(deleteRefreshes.count(fault)));
      if (!deletes.lost().isEmpty()) {
        reasons.add(
            deletes.lost().size()
                + " delete(s), such as "
                + deletes.lost().get(0)
                + ", are gone from "
                + storage.location()
                + " but were not undone; their ids stay hidden until a restart, so restore the files");
      }
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(deleteRefreshes.count(e));
    }
  }

  /** A new calibration is a fresh start, so it drops the raises. */
  private void followCalibration(List<String> reasons) {
    try {
      View old = view;
      Optional<String> latest = calibrations(old.index()).latest();
      // A listing that has lost the calibration in use is no reason to give it up.
      if (latest.isPresent() && !latest.equals(old.efforts().name())) {
        View.Efforts efforts = efforts(old.index(), latest);
        synchronized (viewLock) {
          view = view.withEfforts(efforts);
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(versionRefreshes.count(e));
    }
  }

  private View.Efforts efforts(LoadedIndex index, Optional<String> name) throws IOException {
    Manifest built = index.manifest();
    return new View.Efforts(
        name,
        name.isEmpty() ? built : built.withCalibration(calibrations(index).read(name.get())),
        new Audits(index, options.audits()));
  }

  private Calibrations calibrations(LoadedIndex index) {
    return new Calibrations(new BuildFiles(storage, index.manifest().build()));
  }

  private void followVersion(boolean retryNow, List<String> reasons) {
    Optional<Commits.Name> latest = Optional.empty();
    try {
      latest = new Commits(storage).head();
      if (latest.equals(head)) {
        return;
      }
      if (!retryNow
          && failedVersion != null
          && latest.isPresent()
          && failedVersion.head().equals(latest)
          && System.nanoTime() - failedVersion.nanoTime() < RETRY.toNanos()) {
        reasons.add(failedVersion.reason());
        return;
      }
      Commit commit = new Commits(storage).live();
      if (!commit.build().equals(view.index().manifest().build())) {
        swapTo(commit);
      }
      head = Optional.of(nameOf(commit));
    } catch (IOException | RuntimeException | Error e) {
      failedVersion = new Failure(latest, versionRefreshes.count(e), System.nanoTime());
      reasons.add(failedVersion.reason());
    }
  }

  /** Only the deletes that came during the load are left for the time under the lock. */
  private void swapTo(Commit commit) throws IOException {
    View old = view;
    LoadedIndex index = LoadedIndex.load(Version.of(storage, commit), engines, options);
    try {
      View next = viewOf(index, commit, view.deletes());
      if (index.manifest().label().equals(old.index().manifest().label())) {
        next.efforts().audits().takeRaisesFrom(old.efforts().audits());
      }
      synchronized (viewLock) {
        view = next.withDeletes(deletesFor(index.manifest(), view.deletes()));
      }
    } catch (IOException | RuntimeException | Error e) {
      index.close();
      throw e;
    }
    swaps.incrementAndGet();
    old.index().close();
  }

  private View viewOf(LoadedIndex index, @Nullable Commit commit, KnownDeletes deletes)
      throws IOException {
    return View.of(
        index,
        commit == null ? null : Instant.parse(commit.time()),
        efforts(index, calibrations(index).latest()),
        deletes);
  }

  /** The deletes as they stand now, if the build may be served with them. */
  private KnownDeletes deletesFor(Manifest build, KnownDeletes known) throws IOException {
    KnownDeletes deletes = known.refresh(new Deletes(storage));
    if (!deletes.unread().isEmpty()) {
      throw deletes.unread().get(0);
    }
    if (options.build() == null) {
      deletes.requireAllApply(build);
    }
    return deletes;
  }

  private Optional<String> idleShardGroup(Manifest build) {
    int shards = build.shards().size();
    return options.shardGroup() < shards
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "shard group %d/%d is empty, since build %s has %d shard(s); use at most %d group(s)",
                options.shardGroup(),
                options.shardGroups(),
                build.build(),
                shards,
                shards));
  }

  private static Commits.Name nameOf(Commit commit) {
    return new Commits.Name(commit.sequence(), commit.build());
  }
}

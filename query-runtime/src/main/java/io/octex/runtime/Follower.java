package io.octex.runtime;

import io.octex.format.BuildFiles;
import io.octex.format.Calibrations;
import io.octex.format.Commit;
import io.octex.format.Commits;
import io.octex.format.Deletes;
import io.octex.format.Manifest;
import io.octex.format.Storage;
import io.octex.format.Version;
import io.octex.lattice.data.Ids;
import io.octex.runtime.internal.Engines;
import io.octex.runtime.internal.LoadedIndex;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link View} in step with storage. A new version is loaded and checked beside the old
 * one, which is freed when its last search has ended.
 */
final class Follower implements AutoCloseable {
  /** A version that failed to load is tried again this seldom, since each try reads all of it. */
  private static final Duration RETRY = Duration.ofMinutes(5);

  private record Failure(Optional<Commits.Name> head, String reason, long nanoTime) {}

  private final Storage storage;
  private final OpenOptions options;
  private final Engines engines;
  private final AtomicLong swaps = new AtomicLong();
  private final AtomicLong failedSwaps = new AtomicLong();
  private volatile View view;
  private volatile @Nullable String failure;
  private @Nullable Failure failedVersion;
  private Optional<Commits.Name> head;
  private boolean closed;

  Follower(String location, OpenOptions options) throws IOException {
    this.options = options;
    storage = new Storage(location, options.hadoop());
    Commit commit = options.build() == null ? new Commits(storage).live() : null;
    Version version =
        commit == null
            ? Version.named(storage, Objects.requireNonNull(options.build()))
            : Version.of(storage, commit);
    head = Optional.ofNullable(commit).map(Follower::nameOf);
    engines = Engines.open(options);
    try {
      view = load(version, commit, Map.of());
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
        failedSwaps.get(),
        failure,
        engines.batches(),
        engines.batchedQueries(),
        auditor.status(now.efforts().audits().results()));
  }

  /**
   * Follows deletes, the live version and its calibration. No one's failure holds up the others,
   * and none is thrown, not even an error: a scheduled task that throws is silently never run
   * again.
   */
  synchronized void refresh(boolean retryNow) {
    if (!closed) {
      List<String> reasons = new ArrayList<>();
      followDeletes(reasons);
      if (options.build() == null) {
        followVersion(retryNow, reasons);
      }
      followCalibration(reasons);
      failure = reasons.isEmpty() ? null : String.join("; ", reasons);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try (engines) {
        view.index().close();
      }
    }
  }

  private void followDeletes(List<String> reasons) {
    try {
      View old = view;
      List<IOException> faults = new ArrayList<>();
      Map<Deletes.Delete, Ids> deletes = readDeletes(old.index().manifest(), old.deletes(), faults);
      if (!deletes.keySet().equals(old.deletes().keySet())) {
        view = new View(old.index(), old.published(), old.efforts(), deletes);
      }
      faults.forEach(fault -> reasons.add(count(fault)));
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(count(e));
    }
  }

  /** A new calibration is a fresh start, so it drops the raises. */
  private void followCalibration(List<String> reasons) {
    try {
      View old = view;
      Optional<String> latest = calibrations(old.index()).latest();
      // A listing that has lost the calibration in use is no reason to give it up.
      if (latest.isPresent() && !latest.equals(old.efforts().name())) {
        view = new View(old.index(), old.published(), efforts(old.index(), latest), old.deletes());
      }
    } catch (IOException | RuntimeException | Error e) {
      reasons.add(count(e));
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
      swapTo(new Commits(storage).live());
    } catch (IOException | RuntimeException | Error e) {
      failedVersion = new Failure(latest, count(e), System.nanoTime());
      reasons.add(failedVersion.reason());
    }
  }

  private void swapTo(Commit commit) throws IOException {
    View old = view;
    if (!commit.build().equals(old.index().manifest().build())) {
      View next = load(Version.of(storage, commit), commit, old.deletes());
      if (next.index().manifest().label().equals(old.index().manifest().label())) {
        next.efforts().audits().takeRaisesFrom(old.efforts().audits());
      }
      view = next;
      swaps.incrementAndGet();
      old.index().close();
    }
    head = Optional.of(nameOf(commit));
  }

  /** Deletes are read after the version, which can take minutes, so that none is missed. */
  private View load(Version version, @Nullable Commit commit, Map<Deletes.Delete, Ids> known)
      throws IOException {
    LoadedIndex index = LoadedIndex.load(version, engines, options);
    try {
      List<IOException> faults = new ArrayList<>();
      Map<Deletes.Delete, Ids> deletes = readDeletes(version.manifest(), known, faults);
      if (!faults.isEmpty()) {
        throw faults.get(0);
      }
      if (commit != null) {
        new Deletes(storage).requireAllApply(version.manifest());
      }
      return new View(
          index,
          commit == null ? null : Instant.parse(commit.time()),
          efforts(index, calibrations(index).latest()),
          deletes);
    } catch (IOException | RuntimeException | Error e) {
      index.close();
      throw e;
    }
  }

  private Map<Deletes.Delete, Ids> readDeletes(
      Manifest build, Map<Deletes.Delete, Ids> known, List<IOException> faults) throws IOException {
    Deletes stored = new Deletes(storage);
    Map<Deletes.Delete, Ids> deletes = new HashMap<>();
    for (Deletes.Delete delete : stored.list()) {
      // Known by name, so that a file cut short does not bring its ids back.
      Optional<Deletes.Delete> same =
          known.keySet().stream().filter(each -> each.name().equals(delete.name())).findAny();
      try {
        if (delete.appliesTo(build)) {
          deletes.put(
              same.orElse(delete), same.isPresent() ? known.get(same.get()) : stored.read(delete));
        }
      } catch (IOException e) {
        faults.add(e);
      }
    }
    return deletes;
  }

  private String count(Throwable cause) {
    failedSwaps.incrementAndGet();
    return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  private static Commits.Name nameOf(Commit commit) {
    return new Commits.Name(commit.sequence(), commit.build());
  }
}

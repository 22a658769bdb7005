package io.octex.runtime.refresh;

import io.octex.runtime.segment.LoadedVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The snapshots that can be searched: the current one, and the few earlier ones that routers hold.
 * They are of two builds at most, as during any swap. It owns their versions. Safe for many
 * threads, and only the methods that free memory wait.
 */
final class KeptSnapshots {
  /** The snapshots of one build. */
  private static final class Line {
    /** Newest first, and never empty. */
    final List<Snapshot> snapshots = new ArrayList<>();

    /** The newest that a router was told of, which it may be about to choose. */
    final Leases offered = new Leases(1);

    Line(Snapshot first) {
      snapshots.add(first);
    }

    Snapshot head() {
      return snapshots.get(0);
    }

    String build() {
      return head().manifest().build();
    }
  }

  /** Two of each, since routers do not all move on at the same moment. */
  private final Leases builds = new Leases(2);

  private final Leases states = new Leases(2);

  /** The versions that no new search gets, and that are yet to be freed. */
  private final Queue<LoadedVersion> retired = new ConcurrentLinkedQueue<>();

  /** The current build, and then the former one while a router holds it. */
  private final List<Line> lines = new ArrayList<>();

  /** All snapshots of the lines, in their order. */
  private volatile List<Snapshot> all;

  KeptSnapshots(Snapshot first) {
    lines.add(new Line(first));
    all = List.of(first);
  }

  Snapshot current() {
    return all.get(0);
  }

  Optional<Snapshot> find(String state) {
    return all.stream().filter(snapshot -> snapshot.state().equals(state)).findFirst();
  }

  /** The newest snapshot of each build. */
  synchronized List<Snapshot> heads() {
    return lines.stream().map(Line::head).toList();
  }

  /** The newest snapshot of the former build. */
  synchronized Optional<Snapshot> former() {
    return lines.stream().skip(1).findFirst().map(Line::head);
  }

  /** Renews a router's hold, and returns all snapshots, newest first. */
  synchronized List<Snapshot> hold(String build, String state, Duration term) {
    if (lineOf(build).isPresent()) {
      builds.renew(build, term);
    }
    if (find(state).isPresent()) {
      states.renew(state, term);
    }
    lines.forEach(line -> line.offered.renew(line.head().state(), term));
    trim(all);
    return all;
  }

  /** Makes a snapshot the current one, and takes over its version. */
  synchronized void advance(Snapshot next) {
    Line line = lineOf(next.manifest().build()).orElseGet(() -> new Line(next));
    lines.remove(line);
    lines.add(0, line);
    follow(next);
  }

  /**
   * Makes a snapshot the newest of its build, and takes over its version. That is retired if the
   * build has been given up meanwhile.
   */
  synchronized void follow(Snapshot next) {
    lineOf(next.manifest().build())
        .ifPresent(
            line -> {
              line.snapshots.removeIf(snapshot -> snapshot.state().equals(next.state()));
              line.snapshots.add(0, next);
            });
    trim(Stream.concat(all.stream(), Stream.of(next)).toList());
  }

  /** Puts a narrower snapshot of the same version in the place of an earlier state, if kept. */
  synchronized void replace(Snapshot old, Snapshot narrower) {
    lines.forEach(line -> Collections.replaceAll(line.snapshots, old, narrower));
    trim(all);
  }

  /** Each earlier state that a router holds, with the newest snapshot of its build. */
  synchronized Map<Snapshot, Snapshot> earlier() {
    Map<Snapshot, Snapshot> heads = new HashMap<>();
    lines.forEach(line -> line.snapshots.stream().skip(1).forEach(s -> heads.put(s, line.head())));
    return heads;
  }

  /** Makes the former build current again, if it is this one. */
  synchronized boolean returnTo(String build, Instant published) {
    Optional<Snapshot> former = former().filter(head -> head.manifest().build().equals(build));
    former.ifPresent(head -> advance(head.publishedAt(published)));
    return former.isPresent();
  }

  /**
   * Gives up one of two builds, so that a third can load. If routers still use the former one, that
   * becomes current again: the other shard groups may never manage to load the build in between.
   */
  synchronized void keepOneBuild() {
    if (lines.size() > 1) {
      lines.remove(builds.isLatest(lines.get(1).build()) ? 0 : 1);
      trim(all);
    }
  }

  /** Retires all, the current one too. */
  synchronized void retireAll() {
    all.forEach(snapshot -> retired.add(snapshot.version()));
  }

  /**
   * Frees the versions that no router holds, and whose searches have ended. It waits for none, so a
   * long search holds up no delete.
   */
  void freeIdle() {
    synchronized (this) {
      trim(all);
    }
    free(LoadedVersion::isIdle);
  }

  /** Waits for the searches of all retired versions, and frees them. */
  void freeRetired() {
    free(version -> true);
  }

  private void free(Predicate<LoadedVersion> due) {
    for (LoadedVersion version : List.copyOf(retired)) {
      if (due.test(version) && retired.remove(version)) {
        version.close();
      }
    }
  }

  private Optional<Line> lineOf(String build) {
    return lines.stream().filter(line -> line.build().equals(build)).findFirst();
  }

  /** Drops what is no longer held, and retires those of the owned versions that are then unused. */
  private void trim(List<Snapshot> owned) {
    lines.subList(1, lines.size()).removeIf(line -> !builds.holds(line.build()));
    for (Line line : lines) {
      line.snapshots
          .subList(1, line.snapshots.size())
          .removeIf(old -> !states.holds(old.state()) && !line.offered.holds(old.state()));
    }
    all = lines.stream().flatMap(line -> line.snapshots.stream()).toList();
    List<LoadedVersion> used = all.stream().map(Snapshot::version).toList();
    owned.stream()
        .map(Snapshot::version)
        .filter(version -> !used.contains(version))
        .distinct()
        .forEach(retired::add);
  }
}

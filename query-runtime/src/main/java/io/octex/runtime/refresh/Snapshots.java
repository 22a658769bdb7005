package io.octex.runtime.refresh;

import io.octex.format.history.Commit;
import io.octex.lattice.data.IoFunction;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The snapshots that can be searched: the current one, and the few earlier ones that routers hold.
 * They are of two builds at most, as during any swap. It owns their segments. Safe for many
 * threads; reading takes no lock, and changes are made one at a time.
 */
final class Snapshots {

  /** The snapshots of one build. */
  private static final class Line {
    /** Newest first, and never empty. */
    final List<Snapshot> snapshots = new ArrayList<>();

    /** The newest that a router was told of, which it may be about to choose. */
    final Holds offered = new Holds(1);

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
  private final Holds builds = new Holds(2);

  private final Holds states = new Holds(2);

  /** Held through an update. The object's own lock is only ever held briefly. */
  private final Object updating = new Object();

  /** The segments that no new search gets, and that are yet to be freed. */
  private final Queue<Segments> retired = new ConcurrentLinkedQueue<>();

  /** The current build, and then the former one while a router holds it. */
  private final List<Line> lines = new ArrayList<>();

  /** All snapshots of the lines, in their order. */
  private volatile List<Snapshot> all;

  Snapshots(Snapshot first) {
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

  /** Replaces the current snapshot, and takes over the segments of the new one. */
  Snapshot update(IoFunction<Snapshot, Snapshot> update) throws IOException {
    synchronized (updating) {
      Snapshot next = update.apply(current());
      advance(next);
      return next;
    }
  }

  /** The same for the former build, if a router still holds one. */
  void updateFormer(IoFunction<Snapshot, Snapshot> update) throws IOException {
    synchronized (updating) {
      for (Snapshot former : heads().stream().skip(1).toList()) {
        whileLoaded(former, update, this::follow);
      }
    }
  }

  /** Puts a narrower snapshot in the place of an earlier state, if that is still kept. */
  void narrow(Snapshot old, IoFunction<Snapshot, Snapshot> update) throws IOException {
    whileLoaded(old, update, narrower -> replace(old, narrower));
  }

  /** Each earlier state that a router holds, with the newest snapshot of its build. */
  synchronized Map<Snapshot, Snapshot> earlier() {
    Map<Snapshot, Snapshot> heads = new HashMap<>();
    lines.forEach(line -> line.snapshots.stream().skip(1).forEach(s -> heads.put(s, line.head())));
    return heads;
  }

  /** Makes a commit's build current without loading it, if it is the former one. */
  boolean returnTo(Commit commit) {
    synchronized (updating) {
      synchronized (this) {
        boolean kept = lines.size() > 1 && lines.get(1).build().equals(commit.build());
        if (kept) {
          Snapshot former = lines.get(1).head();
          advance(former.with(Instant.parse(commit.time()), former.manifest()));
        }
        return kept;
      }
    }
  }

  /**
   * Gives up one of two builds, so that a third can load. If routers still use the former one, that
   * becomes current again: the other shard groups may never manage to load the build in between.
   */
  void makeRoom() {
    synchronized (updating) {
      synchronized (this) {
        if (lines.size() > 1) {
          lines.remove(builds.isLatest(lines.get(1).build()) ? 0 : 1);
          trim(all);
        }
      }
    }
    freeRetired();
  }

  /** Retires all, the current one too. */
  synchronized void retireAll() {
    all.forEach(snapshot -> retired.add(snapshot.rows()));
  }

  /**
   * Frees the segments that no router holds, and whose searches have ended. It waits for none, so a
   * long search holds up no delete.
   */
  void freeIdle() {
    synchronized (this) {
      trim(all);
    }
    free(Segments::isIdle);
  }

  /** Waits for the searches of all retired segments, and frees them. */
  void freeRetired() {
    free(rows -> true);
  }

  private synchronized void advance(Snapshot next) {
    Line line = lineOf(next.manifest().build()).orElseGet(() -> new Line(next));
    lines.remove(line);
    lines.add(0, line);
    follow(next);
  }

  /**
   * Makes a snapshot the newest of its build, and takes over its segments. They are retired if the
   * build has been given up meanwhile.
   */
  private synchronized void follow(Snapshot next) {
    lineOf(next.manifest().build())
        .ifPresent(
            line -> {
              line.snapshots.removeIf(snapshot -> snapshot.state().equals(next.state()));
              line.snapshots.add(0, next);
            });
    trim(Stream.concat(all.stream(), Stream.of(next)).toList());
  }

  private synchronized void replace(Snapshot old, Snapshot narrower) {
    lines.forEach(line -> Collections.replaceAll(line.snapshots, old, narrower));
    trim(Stream.concat(all.stream(), Stream.of(narrower)).toList());
  }

  /** A router's hold may end meanwhile, and the memory must outlast the update. */
  private static void whileLoaded(
      Snapshot old, IoFunction<Snapshot, Snapshot> update, Consumer<Snapshot> keep)
      throws IOException {
    if (old.rows().retain()) {
      try {
        keep.accept(update.apply(old));
      } finally {
        old.rows().release();
      }
    }
  }

  private void free(Predicate<Segments> due) {
    for (Segments rows : List.copyOf(retired)) {
      if (due.test(rows) && retired.remove(rows)) {
        rows.close();
      }
    }
  }

  private Optional<Line> lineOf(String build) {
    return lines.stream().filter(line -> line.build().equals(build)).findFirst();
  }

  /** Drops what is no longer held, and retires those of the owned segments that are then unused. */
  private void trim(List<Snapshot> owned) {
    lines.subList(1, lines.size()).removeIf(line -> !builds.holds(line.build()));
    for (Line line : lines) {
      line.snapshots
          .subList(1, line.snapshots.size())
          .removeIf(old -> !states.holds(old.state()) && !line.offered.holds(old.state()));
    }
    all = lines.stream().flatMap(line -> line.snapshots.stream()).toList();
    List<Segments> used = all.stream().map(Snapshot::rows).toList();
    owned.stream()
        .map(Snapshot::rows)
        .filter(rows -> !used.contains(rows))
        .distinct()
        .forEach(retired::add);
  }

  /** The few names that were renewed last, each until its term ends. For one thread at a time. */
  private static final class Holds {
    private final int most;

    /** When each ends, by {@link System#nanoTime}. The one that was renewed last comes last. */
    private final Map<String, Long> ends = new LinkedHashMap<>();

    Holds(int most) {
      this.most = most;
    }

    void renew(String name, Duration term) {
      ends.remove(name);
      ends.put(name, System.nanoTime() + term.toNanos());
      if (ends.size() > most) {
        ends.remove(ends.keySet().iterator().next());
      }
    }

    boolean holds(String name) {
      Long end = ends.get(name);
      return end != null && end - System.nanoTime() > 0;
    }

    /** Whether it holds this name, and renewed no other since. */
    boolean isLatest(String name) {
      return holds(name) && ends.keySet().stream().toList().indexOf(name) == ends.size() - 1;
    }
  }
}

package io.octex.format.history;

import io.octex.format.history.StoredBuild.State;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides from one snapshot of an index which builds to keep: the last few versions, every other
 * build that is newer than the oldest of those, since it may yet be promoted or resumed, and
 * whatever a running writer has claimed.
 */
final class Retention {
  private final Instant now;
  private final Claims claims;
  private final Leases leases;
  private final Optional<Commits.Name> head;
  private final Map<String, Long> lastCommits = new HashMap<>();
  private final List<StoredBuild> builds;
  private final List<StoredBuild> unwanted;

  /** Leases are listed before commits, because a writer commits before it drops its lease. */
  private Retention(Storage storage, int keep, Instant now) throws IOException {
    this.now = now;
    claims = Claims.list(storage);
    leases = Leases.list(storage);
    Set<Commits.Name> history = new Commits(storage).newestFirst().keySet();
    head = history.stream().findFirst();
    history.forEach(name -> lastCommits.putIfAbsent(name.build(), name.sequence()));
    Version.live(storage).checkSizes(); // While the live version is broken, the others are needed.
    builds = StoredBuild.list(storage);
    List<StoredBuild> kept =
        builds.stream()
            .filter(build -> build.state() == State.LIVE || build.state() == State.EARLIER)
            .limit(keep)
            .toList();
    unwanted =
        kept.size() < keep
            ? List.of()
            : builds.stream()
                .filter(build -> !kept.contains(build) && !leases.claimed(build.build(), now))
                .filter(b -> b.state() == State.EARLIER || precedes(b, kept.get(keep - 1)))
                .toList();
  }

  static Retention survey(Storage storage, int keep, Instant now) throws IOException {
    return new Retention(storage, keep, now);
  }

  List<StoredBuild> unwanted() {
    return unwanted;
  }

  /** Whether no writer has committed or claimed since. It costs two listings. */
  boolean isCurrent(Storage storage) throws IOException {
    return new Commits(storage).head().equals(head) && Claims.list(storage).equals(claims);
  }

  /**
   * The claims that can be removed, because their builds are not running, and are either not stored
   * or among {@code removed}.
   */
  List<Claims.Claim> removableClaims(List<StoredBuild> removed) {
    Set<String> stored = builds.stream().map(StoredBuild::build).collect(Collectors.toSet());
    removed.forEach(build -> stored.remove(build.build()));
    // Claims above the last commit stay, since a new writer may be creating one of the same name.
    long last = head.map(Commits.Name::sequence).orElse(0L);
    return claims.all().stream()
        .filter(claim -> claim.sequence() <= last && !stored.contains(claim.build()))
        .filter(claim -> !leases.claimed(claim.build(), now))
        .toList();
  }

  private boolean precedes(StoredBuild build, StoredBuild version) {
    long horizon = lastCommits.getOrDefault(version.build(), 0L);
    Long committed = lastCommits.get(build.build());
    if (committed != null) {
      return committed <= horizon;
    }
    OptionalLong claimed = claims.latest(build.build());
    if (claimed.isPresent()) {
      return claimed.getAsLong() <= horizon;
    }
    // Release 0.1 left no claims, so a build without one is taken to be older than a version with
    // one. The modification times must confirm that, in case both releases write to the index.
    return claims.all().contains(new Claims.Claim(horizon, version.build()))
        && build.time().isBefore(version.time());
  }
}

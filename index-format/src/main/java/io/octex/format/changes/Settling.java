package io.octex.format.changes;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the upserts that one run of a build settles. Begin once the build holds its lease, which
 * keeps a prune from dropping changes that this build would leave in force.
 */
public final class Settling {
  private final BuildStart start;
  private final Target target;
  private final ChangeLog log;

  /** The ruling changes that the live version has settled already. */
  private final List<Change> inherited = new ArrayList<>();

  /** Those that the input is known to be newer than. */
  private final List<Change> overtaken = new ArrayList<>();

  /** Those made after the start. */
  private final List<Change> late = new ArrayList<>();

  /** The unsettled changes that the build cannot use, and of those the ids' newest. */
  private final List<Change> unusable = new ArrayList<>();

  private final List<Change> leftBehind = new ArrayList<>();
  private final Candidates candidates;

  private Settling(BuildStart start, Target target, ChangeLog log, Settlement live)
      throws IOException {
    this.start = start;
    this.target = target;
    this.log = log;
    log.requireAll(live.seen());
    List<Change> toCompare = new ArrayList<>();
    log.histories().values().forEach(history -> sort(history, live, toCompare));
    candidates = Candidates.hash(log.files(), toCompare, target);
  }

  public static Settling begin(BuildStart start, Target target) throws IOException {
    Settlement live = Settlement.ofLiveVersion(start.storage());
    return start.log().refresh(log -> new Settling(start, target, log, live));
  }

  /** What every row of the input has to pass through, unless it is empty. */
  public InputCheck check() {
    return candidates.check();
  }

  /**
   * Decides, and stores the decision in the build's folder. Call it before the manifest is written.
   *
   * @param findings all that the check returned, in any order and with any repeats
   */
  public Findings finish(List<int[]> findings, BuildFiles build) throws IOException {
    BitSet agreed = candidates.agreed(findings);
    List<Change> differing =
        IntStream.range(0, candidates.changes().size())
            .filter(i -> !agreed.get(i))
            .mapToObj(candidates.changes()::get)
            .toList();
    List<Change> remaining = Stream.concat(late.stream(), differing.stream()).toList();
    Map<Long, Set<String>> left = new TreeMap<>();
    Stream.concat(remaining.stream(), unusable.stream())
        .forEach(c -> left.computeIfAbsent(c.sequence(), key -> new TreeSet<>()).add(c.id()));
    Optional<String> name =
        log.entries().isEmpty()
            ? Optional.empty()
            : Optional.of(new Settlement("", log.covered(), left).write(build));
    return new Findings(
        name,
        overtaken.size() + agreed.cardinality(),
        remaining.size(),
        leftBehind.size(),
        start.knowsFreshness() ? List.of() : Remarks.undecided(visible(differing)),
        Remarks.losses(leftBehind, remaining, target));
  }

  /**
   * Why the build must not go live after all, if so: it counts changes as settled that a rollback
   * or a promotion has put back in force since it began.
   */
  public Optional<String> outdated() throws IOException {
    Settlement live = Settlement.ofLiveVersion(log.files().storage());
    return inherited.stream().allMatch(live::settles)
        ? Optional.empty()
        : Optional.of("upserts that were settled when it started are in force again; build again");
  }

  /** Goes back through an id's changes as far as the one that would rule it in the new version. */
  private void sort(List<Change> history, Settlement live, List<Change> toCompare) {
    for (int age = 0; age < history.size(); age++) {
      Change change = history.get(age);
      if (live.settles(change)) {
        inherited.add(change);
        return;
      } else if (start.inputFollows(change)) {
        overtaken.add(change);
        return;
      } else if (target.canUse(change)) {
        (start.follows(change) ? toCompare : late).add(change);
        return;
      }
      unusable.add(change);
      if (age == 0) {
        leftBehind.add(change);
      }
    }
  }

  /** Where a delete hides an id anyway, it does not matter yet whose row is newer. */
  private List<Change> visible(List<Change> changes) throws IOException {
    if (changes.isEmpty()) {
      return changes;
    }
    Map<String, List<String>> deletes =
        KnownDeletes.NONE
            .refresh(new Deletes(log.files().storage()))
            .requireAllRead()
            .holding(changes.stream().map(Change::id).collect(Collectors.toSet()));
    return changes.stream().filter(change -> !change.isHiddenBy(deletes)).toList();
  }
}

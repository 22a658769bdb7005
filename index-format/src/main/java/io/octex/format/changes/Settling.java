package io.octex.format.changes;

import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.tables.BuildFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the upserts that one run of a build settles. Begin once the build holds its lease, which
 * keeps a prune from dropping changes that this build would leave in force.
 */
public final class Settling {
  private final BuildStart start;
  private final Target target;
  private final ChangeLog log;
  private final Settlement live;

  /** The ruling changes that the live version has settled already. */
  private final List<Change> inherited = new ArrayList<>();

  /** Those that the input is known to be newer than. */
  private final List<Change> overtaken = new ArrayList<>();

  /** Those made after the start. */
  private final List<Change> late = new ArrayList<>();

  /** The unsettled changes that the build cannot use, and of those the ids' newest. */
  private final List<Change> unusable = new ArrayList<>();

  private final List<Change> leftBehind = new ArrayList<>();
  private final Map<String, List<String>> overrides = new HashMap<>();
  private final Candidates candidates;

  private Settling(BuildStart start, Target target, ChangeLog log, Settlement live)
      throws IOException {
    this.start = start;
    this.target = target;
    this.log = log;
    this.live = live;
    log.requireAll(live.seen());
    List<Change> toCompare = new ArrayList<>();
    log.histories().values().forEach(history -> sort(history, toCompare));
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
    List<Change> equal = new ArrayList<>();
    List<Change> differing = new ArrayList<>();
    for (int i = 0; i < candidates.changes().size(); i++) {
      (agreed.get(i) ? equal : differing).add(candidates.changes().get(i));
    }
    List<Change> remaining = Stream.concat(late.stream(), differing.stream()).toList();
    Settlement settlement =
        new Settlement(
            "",
            log.covered(),
            ChangeSet.of(Stream.concat(remaining.stream(), unusable.stream())),
            ChangeSet.of(equal.stream().filter(start::inputPrecedes)));
    Optional<String> name =
        log.entries().isEmpty() ? Optional.empty() : Optional.of(settlement.write(build));
    return new Findings(
        name,
        overtaken.size() + equal.stream().filter(change -> !live.settles(change)).count(),
        remaining.size(),
        leftBehind.size(),
        start.knowsFreshness() ? List.of() : Remarks.undecided(visible(differing)),
        Remarks.losses(leftBehind, remaining, target),
        overrides);
  }

  /**
   * Why the build must not go live after all, if so: it counts changes as settled that a rollback
   * or a promotion has put back in force since it began.
   */
  public Optional<String> outdated() throws IOException {
    Settlement now = Settlement.ofLiveVersion(log.files().storage());
    return inherited.stream().allMatch(now::settles)
        ? Optional.empty()
        : Optional.of("upserts that were settled when it started are in force again; build again");
  }

  /** Goes back through an id's changes as far as the one that would rule it in the new version. */
  private void sort(List<Change> history, List<Change> toCompare) {
    Change newest = history.get(0);
    if (!newest.overrides().isEmpty()) {
      overrides.put(newest.id(), newest.overrides());
    }
    for (int age = 0; age < history.size(); age++) {
      Change change = history.get(age);
      if (live.settles(change) && !(live.ahead().contains(change) && start.inputPrecedes(change))) {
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
        overrides.remove(change.id());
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

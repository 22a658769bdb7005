package io.octex.format.settle;

import io.octex.format.IndexException;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.NumberedFiles;
import io.octex.format.history.Version;
import io.octex.format.log.Change;
import io.octex.format.log.ChangeLog;
import io.octex.format.log.EntryFiles;
import io.octex.format.log.History;
import io.octex.format.tables.BuildFiles;
import io.octex.format.view.Settlement;
import io.octex.format.view.Settlement.ChangeSet;
import io.octex.format.view.Target;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final Settlement live;

  /** The ruling changes that the live version has settled already. */
  private final List<Change> inherited = new ArrayList<>();

  /** Those made after the start. */
  private final List<Change> late = new ArrayList<>();

  /** Those that the build cannot use, whether or not it settles them. */
  private final List<Change> unusable = new ArrayList<>();

  private final Map<String, List<String>> overrides = new HashMap<>();
  private final Comparison candidates;

  private Settling(BuildStart start, Target target, ChangeLog log, Settlement live)
      throws IOException {
    this.start = start;
    this.target = target;
    this.log = log;
    this.live = live;
    log.requireAll(live.seen());
    List<Change> toCompare = new ArrayList<>();
    log.histories()
        .forEach(ids -> ids.ruling(target::isConcernedBy).ifPresent(c -> sort(c, toCompare)));
    candidates = Comparison.hash(log.files(), toCompare, target);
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
  public SettleResult finish(List<int[]> findings, BuildFiles build) throws IOException {
    BitSet agreed = candidates.agreed(findings);
    List<Change> equal = new ArrayList<>();
    List<Change> overwritten =
        new ArrayList<>(unusable.stream().filter(start::inputFollows).toList());
    List<Change> differing = new ArrayList<>();
    for (int i = 0; i < candidates.changes().size(); i++) {
      Change change = candidates.changes().get(i);
      (agreed.get(i) ? equal : start.inputFollows(change) ? overwritten : differing).add(change);
    }
    List<Change> remaining = Stream.concat(late.stream(), differing.stream()).toList();
    ChangeSet unsettled =
        ChangeSet.of(
            Stream.concat(
                remaining.stream(), unusable.stream().filter(c -> !start.inputFollows(c))));
    Optional<String> name = Optional.empty();
    if (!log.entries().isEmpty()) {
      ChangeSet left = ChangeSet.of(log.histories().flatMap(each -> left(each, unsettled)));
      ChangeSet ahead = ChangeSet.of(equal.stream().filter(start::inputPrecedes));
      name =
          Optional.of(
              new Settlement("", log.covered(), left, ahead, deletesBefore(build)).write(build));
    }
    return new SettleResult(
        name,
        overwritten.size() + equal.stream().filter(change -> !live.settles(change)).count(),
        overwritten.size(),
        visible(candidates.lacking(findings).filter(start::inputFollows).toList()).size(),
        remaining.size(),
        start.knowsFreshness() ? List.of() : Warnings.undecided(visible(differing)),
        Warnings.lackingColumns(remaining, target),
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

  private void sort(Change ruling, List<Change> toCompare) {
    if (live.settles(ruling) && !(live.ahead().contains(ruling) && start.inputPrecedes(ruling))) {
      inherited.add(ruling);
    } else if (target.canUse(ruling)) {
      (start.follows(ruling) ? toCompare : late).add(ruling);
    } else {
      unusable.add(ruling);
    }
    if (!ruling.overrides().isEmpty()) {
      overrides.put(ruling.id(), ruling.overrides());
    }
  }

  /**
   * The changes of one id that stay unsettled. Settling the ruling one settles all older ones.
   * Until then they are left too, since one of them may rule the id in another model's build.
   */
  private Stream<Change> left(History history, ChangeSet unsettled) {
    return history.changes().stream()
        .takeWhile(
            c ->
                !target.isConcernedBy(c)
                    || history
                        .ruling(target::isConcernedBy)
                        .filter(unsettled::contains)
                        .isPresent())
        .filter(
            c ->
                unsettled.contains(c)
                    || !(live.settles(c) || start.inputFollows(c) || history.outdates(c)));
  }

  /** A build that is run again keeps its age, so that its rows can be restored for as long. */
  private Set<String> deletesBefore(BuildFiles build) throws IOException {
    if (Version.ifComplete(build).isEmpty()) {
      return new Deletes(build.storage())
          .list().stream().map(Deletes.Delete::name).collect(Collectors.toSet());
    }
    try {
      NumberedFiles stored = NumberedFiles.settlements(build);
      return Settlement.read(stored, stored.latest()).deletes();
    } catch (IndexException.Corrupt e) {
      return Set.of(); // Running the build again is how a damaged settlement is replaced.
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

  /**
   * The changes that a build must compare with its input, in the order in which {@code check}
   * numbers them.
   */
  private record Comparison(List<Change> changes, InputCheck check) {
    private record Hashed(Change change, long id, long row, int columns) {}

    /** A row is hashed by the columns that the input has too. */
    static Comparison hash(EntryFiles files, List<Change> changes, Target target)
        throws IOException {
      List<String> inInput = target.shape().columns().stream().map(Column::name).toList();
      List<List<String>> columnSets = new ArrayList<>();
      List<Hashed> all = new ArrayList<>();
      for (Change change : changes) {
        if (!change.hasRow()) {
          all.add(new Hashed(change, target.idOf(change).hash(0), 0, InputCheck.NO_ROW));
        }
      }
      files.readRows(
          changes.stream(),
          (group, rows) -> {
            ColumnBlock shared = InputCheck.only(inInput, rows.columns());
            List<String> names = shared.columns().stream().map(Column::name).toList();
            if (!columnSets.contains(names)) {
              columnSets.add(names);
            }
            Ids ids = rows.ids().as(target.idType());
            for (int i = 0; i < group.size(); i++) {
              long hash = InputCheck.hash(rows.vector(i), shared, i);
              all.add(new Hashed(group.get(i), ids.hash(i), hash, columnSets.indexOf(names)));
            }
          });
      all.sort(Comparator.comparingLong(Hashed::id));
      return new Comparison(
          all.stream().map(Hashed::change).toList(),
          new InputCheck(
              all.stream().mapToLong(Hashed::id).toArray(),
              all.stream().mapToLong(Hashed::row).toArray(),
              all.stream().mapToInt(Hashed::columns).toArray(),
              columnSets.stream().map(set -> set.toArray(String[]::new)).toArray(String[][]::new)));
    }

    /** The upserted rows whose ids the input does not have. */
    Stream<Change> lacking(List<int[]> findings) {
      BitSet held = new BitSet();
      findings.stream()
          .flatMapToInt(Arrays::stream)
          .forEach(found -> held.set(Math.max(found, ~found)));
      return IntStream.range(0, changes.size())
          .filter(i -> !held.get(i))
          .mapToObj(changes::get)
          .filter(Change::hasRow);
    }

    /** Those that the input agrees with: it has the same row or, for a delete, none. */
    BitSet agreed(List<int[]> findings) {
      BitSet agreed = new BitSet();
      IntStream.range(0, changes.size()).filter(i -> !changes.get(i).hasRow()).forEach(agreed::set);
      findings.stream()
          .flatMapToInt(Arrays::stream)
          .filter(found -> found >= 0)
          .forEach(agreed::set);
      // An id that the input repeats with another row is not in the build.
      findings.stream()
          .flatMapToInt(Arrays::stream)
          .filter(found -> found < 0)
          .forEach(found -> agreed.clear(~found));
      return agreed;
    }
  }
}

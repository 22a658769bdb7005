package io.octex.builder.stage;

import io.octex.format.Manifest;
import io.octex.format.deletes.Deletes;
import io.octex.format.deletes.KnownDeletes;
import io.octex.format.history.Version;
import io.octex.format.view.Changes;
import io.octex.format.view.Delta;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.IdTable;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The checks that hold a finished build back until a person has looked at it.
 *
 * @param contents why its rows look broken beside those of the live version
 */
record PublishChecks(BuildContext context, Manifest build, List<String> contents) {
  /** Fewer rows than this may well be alike, or all change in a day. */
  static final int MIN_ROWS = 50;

  /** Beyond this, exact search is too slow to be what the operator meant. */
  private static final long MAX_EXACT_ROWS = 1_000_000;

  /**
   * A sound index gives its own rows this recall by walks. They may miss the target where real
   * queries reach it with ease, since more of them lie among near copies.
   */
  private static final double LEAST_RECALL = 0.9;

  /** Why the build must not replace the live version, or be the first if there is none. */
  List<String> reasons(@Nullable Version live) throws IOException {
    // What is amiss in the live version too has been accepted by whoever promoted that.
    List<String> reasons =
        new ArrayList<>(live == null || of(live.manifest()).isEmpty() ? of(build) : List.of());
    if (live != null) {
      missingRows(live).ifPresent(reasons::add);
      reasons.addAll(between(live.manifest(), build));
      reasons.addAll(contents);
    }
    return reasons;
  }

  /** What is amiss in a build by itself. */
  static List<String> of(Manifest build) {
    if (build.distinctVectors() == 1 && build.rows() >= MIN_ROWS) {
      return List.of(
          String.format(Locale.ROOT, "all of its %,d rows have the same vector", build.rows()));
    }
    // A calibration with a user's queries says how hard those are, and nothing about the build. It
    // also gives up on walks sooner, so its exact search is no sign of a fault.
    boolean ofOwnRows = build.calibration().source() == Calibration.Source.ROWS;
    double recall = Math.min(LEAST_RECALL, build.targetRecall());
    if (ofOwnRows
        && build.calibration().isExactAt(recall)
        && build.targetRecall() < 1
        && build.distinctVectors() > MAX_EXACT_ROWS) {
      return List.of(
          String.format(
              Locale.ROOT,
              "only exact search of all %,d distinct vectors reaches a recall of %s; widen "
                  + OptionName.SKETCH_BYTES,
              build.distinctVectors(),
              recall));
    }
    return List.of();
  }

  /** Deleted rows count in neither build. Finding them reads all ids, so that comes last. */
  private Optional<String> missingRows(Version live) throws IOException {
    long rows = build.rows();
    long before = live.manifest().rows();
    long[] deleted = lacksAFifth(rows, before) ? deletedHashes(live) : new long[0];
    if (deleted.length > 0) {
      rows -= DeletesStage.count(context, build, deleted);
      before -= DeletesStage.count(context, live.manifest(), deleted);
    }
    return lacksAFifth(rows, before)
        ? Optional.of(
            String.format(
                Locale.ROOT,
                "it has %,d rows, at least a fifth fewer than the live version's %,d%s",
                rows,
                before,
                deleted.length > 0 ? ", not counting deleted ones" : ""))
        : Optional.empty();
  }

  /** An export that has stalled gives an input that lacks the rows which were upserted since. */
  Optional<String> droppedUpserts(long dropped) {
    return dropped >= MIN_ROWS && lacksAFifth(build.rows(), build.rows() + dropped)
        ? Optional.of(
            String.format(
                Locale.ROOT,
                "it drops %,d upserted rows that its input lacks, at least a fifth of all; check that the input is as fresh as "
                    + OptionName.INPUT_AS_OF
                    + " says",
                dropped))
        : Optional.empty();
  }

  private static boolean lacksAFifth(long rows, long before) {
    return before > 0 && 5 * rows <= 4 * before;
  }

  /** The sorted hashes of the ids that a version hides, and for which it has no upserted row. */
  private static long[] deletedHashes(Version live) throws IOException {
    Deletes stored = new Deletes(live.files().storage());
    Changes none = Changes.none(live);
    Delta all =
        none.refresh(KnownDeletes.NONE.refresh(stored).requireAllRead(), now -> now.since(none));
    IdTable upserted = new IdTable(all.upserted());
    return IntStream.range(0, all.hidden().size())
        .filter(i -> upserted.find(all.hidden(), i) == IdTable.ABSENT)
        .mapToLong(all.hidden()::hash)
        .sorted()
        .toArray();
  }

  /** How the manifests differ too much. */
  private static List<String> between(Manifest live, Manifest build) {
    List<String> reasons = new ArrayList<>();
    double expected = live.distinctVectors() * Math.min(1, (double) build.rows() / live.rows());
    if (2 * build.distinctVectors() < expected) {
      reasons.add(
          String.format(
              Locale.ROOT,
              "its %,d rows have only %,d distinct vector(s), but the live version has %,d",
              build.rows(),
              build.distinctVectors(),
              live.distinctVectors()));
    }
    compare("dimension", live.dimension(), build.dimension(), reasons);
    compare("metric", live.metric(), build.metric(), reasons);
    compare("kind of ids", kindOfIds(live), kindOfIds(build), reasons);
    compare("label", "'" + live.label() + "'", "'" + build.label() + "'", reasons);
    for (Column column : live.columns()) {
      build.columns().stream()
          .filter(own -> own.name().equals(column.name()))
          .findFirst()
          .ifPresentOrElse(
              own -> compare("column '" + column.name() + "'", column.type(), own.type(), reasons),
              () -> reasons.add("it lacks the live version's column '" + column.name() + "'"));
    }
    return reasons;
  }

  /**
   * Positions count as a kind of their own, since a client would mistake them for its integer keys.
   */
  static String kindOfIds(Manifest build) {
    return build.positionalIds() ? "row positions" : build.idType().name().toLowerCase(Locale.ROOT);
  }

  private static void compare(String what, Object live, Object build, List<String> reasons) {
    if (!live.equals(build)) {
      reasons.add("its " + what + " is " + build + ", but the live version's is " + live);
    }
  }
}

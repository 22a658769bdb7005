package io.octex.builder.stage;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.column.Column;
import io.octex.lattice.data.OptionName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The checks that hold a finished build back until a person has looked at it. */
final class PublishChecks {
  /** Beyond this, exact search is too slow to be what the operator meant. */
  private static final long MAX_EXACT_ROWS = 1_000_000;

  private PublishChecks() {}

  /** Why the build must be held back, whatever is live: even its own rows find no walk enough. */
  static List<String> of(Manifest build) {
    if (!build.searchesExactly()
        || build.calibration().source() == Calibration.Source.QUERIES
        || build.targetRecall() == 1
        || build.distinctVectors() <= MAX_EXACT_ROWS) {
      return List.of();
    }
    return List.of(
        String.format(
            Locale.ROOT,
            "only exact search of all %,d distinct vectors reaches a recall of %s; lower "
                + OptionName.TARGET_RECALL
                + " or widen "
                + OptionName.SKETCH_BYTES,
            build.distinctVectors(),
            build.targetRecall()));
  }

  /** Why the build differs too much from the live version to replace it. */
  static List<String> between(Manifest live, Manifest build) {
    List<String> reasons = new ArrayList<>();
    if (5 * build.rows() <= 4 * live.rows()) {
      reasons.add(
          String.format(
              Locale.ROOT,
              "it has %,d rows, at least a fifth fewer than the live version's %,d",
              build.rows(),
              live.rows()));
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
  private static String kindOfIds(Manifest build) {
    return build.positionalIds() ? "row positions" : build.idType().name().toLowerCase(Locale.ROOT);
  }

  private static void compare(String what, Object live, Object build, List<String> reasons) {
    if (!live.equals(build)) {
      reasons.add("its " + what + " is " + build + ", but the live version's is " + live);
    }
  }
}

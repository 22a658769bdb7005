package io.octex.builder.stage;

import io.octex.format.Manifest;
import io.octex.lattice.data.OptionName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What keeps a sound build from going live until a person has looked at it. */
final class PublishChecks {
  /** Beyond this, exact search is too slow to be what the operator meant. */
  private static final long MAX_EXACT_ROWS = 1_000_000;

  private PublishChecks() {}

  /** The reasons that lie in the build itself. */
  static List<String> of(Manifest build) {
    if (!build.searchesExactly()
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

  /** The reasons that lie in how it differs from the live version. */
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
    return reasons;
  }

  /** A client takes each hit for one of its own keys, and a row's position looks like any other. */
  private static String kindOfIds(Manifest build) {
    return build.positionalIds() ? "row positions" : build.idType().name().toLowerCase(Locale.ROOT);
  }

  private static void compare(String what, Object live, Object build, List<String> reasons) {
    if (!live.equals(build)) {
      reasons.add("its " + what + " is " + build + ", but the live version's is " + live);
    }
  }
}

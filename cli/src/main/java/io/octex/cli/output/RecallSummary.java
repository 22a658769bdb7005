package io.octex.cli.output;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what recall a build's searches can expect, and what each recall costs. */
public final class RecallSummary {
  private RecallSummary() {}

  public static void add(Printout printout, Manifest manifest) {
    Calibration calibration = manifest.calibration();
    Calibration.Point usual = calibration.point(manifest.targetRecall());
    List<Map<String, @Nullable Object>> costs = new ArrayList<>();
    printout
        .line("recall@10", "target %s, %s", manifest.targetRecall(), source(calibration))
        .field("targetRecall", manifest.targetRecall())
        .field("recall", expected(calibration, usual))
        .field("calibratedOn", Summary.lowerCase(calibration.source()))
        .field("exactSearch", manifest.searchesExactly())
        .field("costs", costs);
    for (Calibration.Point point : calibration.points()) {
      if (point.k() == Calibration.K) {
        Double expected = expected(calibration, point);
        printout.line(
            "  " + point.target(),
            "%s%,d KiB a query, %s",
            point.effort().exact()
                ? "exact search; reads "
                : expected == null
                    ? "reads "
                    : String.format(
                        Locale.ROOT, "expect %.4f; reads ", RecallEstimate.shown(expected)),
            (bytes(manifest, point) + 1023) >> 10,
            point.equals(usual)
                ? "the default"
                : String.format(
                    Locale.ROOT,
                    "%.2f times the default",
                    (double) bytes(manifest, point) / bytes(manifest, usual)));
        Map<String, @Nullable Object> cost = new LinkedHashMap<>();
        cost.put("target", point.target());
        cost.put("recall", expected);
        cost.put("bytesPerQuery", bytes(manifest, point));
        cost.put("exactSearch", point.effort().exact());
        costs.add(cost);
      }
    }
    if (manifest.searchesExactly()) {
      printout.line("note", "the target uses exact search: each query is compared with every row");
    } else if (calibration.source() != Calibration.Source.QUERIES) {
      printout.line(
          "note", "octex calibrate fits the effort to real queries, which is usually faster");
    }
  }

  private static String source(Calibration calibration) {
    return switch (calibration.source()) {
      case ROWS ->
          String.format(
              Locale.ROOT,
              "calibrated on %,d rows, with a margin for fresh queries",
              calibration.queries());
      case QUERIES ->
          String.format(Locale.ROOT, "calibrated on %,d real queries", calibration.queries());
      case UNKNOWN ->
          "with a margin; format 1 does not tell what fresh queries get, but an audit does";
    };
  }

  private static @Nullable Double expected(Calibration calibration, Calibration.Point point) {
    if (calibration.source() == Calibration.Source.UNKNOWN && !point.effort().exact()) {
      return null;
    }
    return point.recall();
  }

  private static long bytes(Manifest manifest, Calibration.Point point) {
    return point.effort().exact()
        ? manifest.distinctVectors() * manifest.dimension() * manifest.elementType().bytes()
        : Math.round(point.cost());
  }
}

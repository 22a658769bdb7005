package io.octex.cli.output;

import io.octex.format.Manifest;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says what each recall cost the queries that a build was calibrated with. It gives a recall only
 * where those were real ones.
 */
public final class RecallSummary {
  private RecallSummary() {}

  public static void add(Printout printout, Manifest manifest) {
    Calibration calibration = manifest.calibration();
    Optional<Calibration.Point> usual = calibration.point(manifest.targetRecall(), Calibration.K);
    List<Map<String, @Nullable Object>> costs = new ArrayList<>();
    printout
        .line("recall@10", "target %s; %s", manifest.targetRecall(), source(calibration))
        .field("targetRecall", manifest.targetRecall())
        .field("recall", usual.map(point -> measured(calibration, point)).orElse(null))
        .field("calibratedOn", Summary.lowerCase(calibration.source()))
        .field("exactSearch", manifest.searchesExactly())
        .field("costs", costs);
    for (Calibration.Point point : calibration.points()) {
      long bytes = bytes(manifest, point);
      if (point.k() == Calibration.K && bytes > 0) {
        Double recall = measured(calibration, point);
        printout.line(
            "  " + point.target(),
            "%sreads %,d KiB a query",
            point.effort().exact()
                ? "exact search; "
                : recall == null
                    ? ""
                    : String.format(Locale.ROOT, "got %.4f; ", RecallEstimate.shown(recall)),
            (bytes + 1023) >> 10);
        Map<String, @Nullable Object> cost = new LinkedHashMap<>();
        cost.put("target", point.target());
        cost.put("recall", recall);
        cost.put("bytesPerQuery", bytes);
        cost.put("exactSearch", point.effort().exact());
        costs.add(cost);
      }
    }
    if (manifest.searchesExactly()) {
      printout.line("note", "the target uses exact search: each query is compared with every row");
    } else if (usual.isEmpty()) {
      printout.line(
          "note",
          "the target takes %,d distinct queries to calibrate; searches will learn it from their own",
          RecallEstimate.queriesFor(manifest.targetRecall()));
    }
  }

  private static String source(Calibration calibration) {
    return switch (calibration.source()) {
      case ROWS ->
          "searches learn their effort from real queries, which may cost more than its own rows";
      case QUERIES ->
          String.format(Locale.ROOT, "calibrated on %,d real queries", calibration.queries());
      case UNKNOWN -> "searches learn their effort from real queries";
    };
  }

  private static @Nullable Double measured(Calibration calibration, Calibration.Point point) {
    if (calibration.source() == Calibration.Source.QUERIES || point.effort().exact()) {
      return point.recall();
    }
    return null;
  }

  private static long bytes(Manifest manifest, Calibration.Point point) {
    return point.effort().exact()
        ? manifest.distinctVectors() * manifest.dimension() * manifest.elementType().bytes()
        : Math.round(point.cost());
  }
}

package io.octex.cli.output;

import io.octex.format.Manifest;
import io.octex.format.operate.RecallCost;
import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Says what each recall cost the queries that a build was calibrated with. It gives a recall only
 * where those were real ones.
 */
public final class RecallSummary {
  private RecallSummary() {}

  public static void add(Printout printout, Manifest manifest) {
    Calibration calibration = manifest.calibration();
    Optional<Calibration.Point> usual = calibration.point(manifest.targetRecall(), Calibration.K);
    List<RecallCost> costs = RecallCost.all(manifest);
    printout
        .line("recall@10", "target %s; %s", manifest.targetRecall(), source(calibration))
        .field("targetRecall", manifest.targetRecall())
        .field("recall", usual.map(point -> RecallCost.of(manifest, point).recall()).orElse(null))
        .field("calibratedOn", Summary.lowerCase(calibration.source()))
        .field("exactSearch", manifest.searchesExactly())
        .field("costs", costs);
    for (RecallCost cost : costs) {
      Double recall = cost.recall();
      printout.line(
          "  " + cost.target(),
          "%sreads %,d KiB a query",
          cost.exactSearch()
              ? "exact search; "
              : recall == null
                  ? ""
                  : String.format(Locale.ROOT, "got %.4f; ", RecallEstimate.shown(recall)),
          (cost.bytesPerQuery() + 1023) >> 10);
    }
    if (manifest.searchesExactly()) {
      printout.line(
          "note",
          calibration.source() == Calibration.Source.ROWS && manifest.targetRecall() < 1
              ? "its own rows need exact search for the target; real queries may need far less"
              : "the target uses exact search: each query is compared with every row");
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
}

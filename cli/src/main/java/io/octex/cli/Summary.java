package io.octex.cli;

import io.octex.builder.BuildReport;
import io.octex.builder.Capacity;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.history.Commit;
import io.octex.format.history.StoredBuild;
import io.octex.lattice.model.Settings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes builds and versions. */
final class Summary {
  private Summary() {}

  static Facts of(BuildReport report) {
    Facts facts = new Facts();
    String outcome =
        switch (report.outcome()) {
          case PUBLISHED -> "published";
          case UNCHANGED -> "unchanged; this build is live already";
          case REJECTED -> "unchanged; this build stays rejected until it is promoted";
          case STORED -> "stored; promote it to make it live";
          case HELD -> "held back; promote it to make it live";
          case SUPERSEDED -> "superseded";
        };
    facts.line("outcome", "%s", outcome).field("outcome", lowerCase(report.outcome()));
    report.reasons().forEach(reason -> facts.line("", "%s", reason));
    facts.field("reasons", report.reasons());
    if (report.skippedList() != null) {
      facts.line("bad rows", "listed in %s", report.skippedList());
    }
    facts.field("skippedList", report.skippedList());
    if (report.hiddenRows() > 0) {
      facts.line("hidden", "%,d row(s), by deletes", report.hiddenRows());
    }
    facts.field("hiddenRows", report.hiddenRows());
    addColumns(facts, report.columns());
    addTimes(facts, report.stageTimes());
    return add(facts, report.manifest(), report.live());
  }

  static Facts of(Manifest manifest, @Nullable Commit live) {
    return add(new Facts(), manifest, live);
  }

  static Facts addLive(Facts facts, @Nullable Commit live) {
    if (live == null) {
      return facts.line("live", "none").field("live", null);
    }
    return facts
        .line(
            "live",
            "version %d, build %s, %s at %s",
            live.sequence(),
            live.build(),
            live.note(),
            live.time())
        .field(
            "live",
            new TreeMap<>(
                Map.of("version", live.sequence(), "build", live.build(), "time", live.time())));
  }

  static Facts addBuilds(Facts facts, String field, List<StoredBuild> builds) {
    List<Map<String, Object>> described = new ArrayList<>();
    for (StoredBuild build : builds) {
      String state = lowerCase(build.state());
      String time = build.time().truncatedTo(ChronoUnit.SECONDS).toString();
      facts.line(state, "build %s, %s, %s", build.build(), Capacity.size(build.bytes()), time);
      described.add(
          new TreeMap<>(
              Map.of(
                  "build", build.build(), "state", state, "bytes", build.bytes(), "time", time)));
    }
    return facts.field(field, described);
  }

  /** Names the columns that were taken, so that a wrong choice shows at once. */
  static void addColumns(Facts facts, Columns columns) {
    facts
        .line(
            "columns",
            "%s, %s",
            columns.vector() == null ? "a bare matrix" : "vectors from '" + columns.vector() + "'",
            columns.id() == null ? "row positions as ids" : "ids from '" + columns.id() + "'")
        .field("vectorColumn", columns.vector())
        .field("idColumn", columns.id());
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static Facts add(Facts facts, Manifest manifest, @Nullable Commit live) {
    addContents(facts, manifest);
    addShape(facts, manifest.settings());
    RecallSummary.add(facts, manifest);
    return addLive(facts, live);
  }

  private static void addContents(Facts facts, Manifest manifest) {
    facts.line("build", "%s", manifest.build()).field("build", manifest.build());
    if (!manifest.label().isEmpty()) {
      facts.line("label", "%s", manifest.label());
    }
    facts
        .field("label", manifest.label())
        .line(
            "rows",
            "%,d (%,d distinct vectors), %s ids%s",
            manifest.rows(),
            manifest.distinctVectors(),
            manifest.positionalIds() ? "positions as" : lowerCase(manifest.idType()),
            manifest.skippedRows() == 0
                ? ""
                : "; " + manifest.skippedRows() + " bad row(s) skipped")
        .field("rows", manifest.rows())
        .field("distinctVectors", manifest.distinctVectors())
        .field("skippedRows", manifest.skippedRows())
        .line(
            "vectors",
            "%d dimensions, %s, stored as %s",
            manifest.dimension(),
            manifest.metric(),
            lowerCase(manifest.elementType()))
        .field("dimension", manifest.dimension())
        .field("metric", manifest.metric().toString())
        .line(
            "size", "%s in %d shard(s)", Capacity.size(manifest.bytes()), manifest.shards().size())
        .field("bytes", manifest.bytes())
        .field("shards", manifest.shards().size());
  }

  private static void addShape(Facts facts, Settings settings) {
    facts
        .line(
            "lists",
            "%d copies, spacings %s, length %d, min cell %d",
            settings.copies(),
            settings.spacings(),
            settings.listLength(),
            settings.minCell())
        .line(
            "neighbors",
            "%d a row, passes %s, sketches of %d bytes at %d bits",
            settings.rowLength(),
            settings.passes(),
            settings.sketchBytes(),
            settings.sketchBits())
        .field("settings", settings);
  }

  static void addTimes(Facts facts, Map<String, Duration> times) {
    Map<String, Double> seconds = new LinkedHashMap<>();
    times.forEach((stage, time) -> seconds.put(stage, time.toMillis() / 1e3));
    facts
        .line(
            "time",
            "%.1f s: %s",
            seconds.values().stream().mapToDouble(Double::doubleValue).sum(),
            seconds.entrySet().stream()
                .map(
                    stage ->
                        String.format(Locale.ROOT, "%s %.1f", stage.getKey(), stage.getValue()))
                .collect(Collectors.joining(", ")))
        .field("seconds", seconds);
  }
}

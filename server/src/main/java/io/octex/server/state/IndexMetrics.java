package io.octex.server.state;

import io.octex.runtime.Audit;
import io.octex.runtime.Status;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * The metrics that the index keeps itself. A scrape reads its status once, so all are of one
 * version.
 */
final class IndexMetrics implements MultiCollector {
  private static final String PREFIX = "octex_";

  private final Supplier<Optional<Status>> status;

  IndexMetrics(Supplier<Optional<Status>> status) {
    this.status = status;
  }

  /** There are none while the index is loading. */
  @Override
  public MetricSnapshots collect() {
    List<MetricSnapshot> all = new ArrayList<>();
    status
        .get()
        .ifPresent(
            loaded -> {
              addVersion(loaded, all);
              addRefreshes(loaded, all);
              addPending(loaded.pending(), all);
              addAudits(loaded.auditing(), all);
            });
    return new MetricSnapshots(all);
  }

  private static void addVersion(Status status, List<MetricSnapshot> all) {
    Labels version =
        Labels.of(
            "build",
            status.version().build(),
            "label",
            printable(status.version().label()),
            "placement",
            printable(status.placement()));
    all.add(
        InfoSnapshot.builder()
            .name(PREFIX + "index")
            .help("The version being served.")
            .dataPoint(new InfoDataPointSnapshot(version))
            .build());
    all.add(
        SummarySnapshot.builder()
            .name(PREFIX + "batch_size")
            .help("Queries in each batch that the engine searched.")
            .dataPoint(
                SummaryDataPointSnapshot.builder()
                    .sum((double) status.batchedQueries())
                    .count(status.batches())
                    .build())
            .build());
    all.add(
        gauge(
            "engine_bytes",
            "The version's HBM, or its heap on the CPU engine.",
            status.engineBytes()));
    all.add(gauge("index_rows", "Rows of the version, in all shards.", status.version().rows()));
    all.add(
        gauge(
            "hidden_ids",
            "Built ids in the loaded shards that are deleted or replaced.",
            status.hiddenIds()));
    if (status.published() != null) {
      long age = Duration.between(status.published(), Instant.now()).toSeconds();
      all.add(gauge("index_age_seconds", "Since the version was published.", age));
    }
  }

  private static void addRefreshes(Status status, List<MetricSnapshot> all) {
    all.add(counter("swaps", "Switches to another version.", (double) status.swaps()));
    all.add(
        counter(
            "failed_swaps",
            "Failures to load a version, a delete or an upsert.",
            (double) status.failedSwaps()));
    all.add(
        gauge("index_stale", "1 if the last refresh failed.", status.failure() == null ? 0 : 1));
    all.add(
        gauge(
            "last_refresh_timestamp_seconds",
            "When the last refresh that succeeded began, in Unix time.",
            status.refreshed().getEpochSecond()));
  }

  private static void addPending(Status.Pending pending, List<MetricSnapshot> all) {
    Instant now = Instant.now();
    Instant oldest = Objects.requireNonNullElse(pending.oldest(), now);
    all.add(gauge("pending_rows", "Upserted rows that no build has settled.", pending.rows()));
    all.add(gauge("pending_deletes", "Ids that such upserts have deleted.", pending.deletes()));
    // The storage's clock may be ahead of this host's.
    all.add(
        gauge(
            "pending_age_seconds",
            "Since the oldest pending change was made, or 0.",
            Math.max(0, Duration.between(oldest, now).toSeconds())));
    all.add(
        gauge(
            "upserts_left_behind",
            "Ids that are hidden since the version cannot use their upsert, such as another model's.",
            pending.leftBehind()));
    all.add(gauge("log_entries", "Entries in the log of upserts.", pending.entries()));
  }

  private static void addAudits(Status.Auditing auditing, List<MetricSnapshot> all) {
    all.add(
        byAudit(
            "audit_recall",
            "The recall of recent queries, against exact search.",
            auditing,
            Audit::recall));
    all.add(
        byAudit(
            "audit_raise",
            "Steps by which the effort lies above the calibrated one.",
            auditing,
            Audit::raise));
    all.add(
        counter(
            "audited_queries",
            "Queries that were compared with exact search.",
            (double) auditing.queries()));
    all.add(counter("audit_seconds", "Time spent on audits.", auditing.time().toNanos() / 1e9));
    all.add(
        counter(
            "failed_audits",
            "Rounds of audits that the engine could not finish.",
            (double) auditing.failures()));
  }

  private static MetricSnapshot byAudit(
      String name, String help, Status.Auditing auditing, ToDoubleFunction<Audit> value) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    for (Audit audit : auditing.results()) {
      String target = BigDecimal.valueOf(audit.target()).stripTrailingZeros().toPlainString();
      gauge.dataPoint(
          GaugeDataPointSnapshot.builder()
              .labels(
                  Labels.of(
                      "k",
                      Integer.toString(audit.k()),
                      "target",
                      target,
                      "filtered",
                      Boolean.toString(audit.filtered())))
              .value(value.applyAsDouble(audit))
              .build());
    }
    return gauge.build();
  }

  private static MetricSnapshot gauge(String name, String help, long value) {
    return GaugeSnapshot.builder()
        .name(PREFIX + name)
        .help(help)
        .dataPoint(GaugeDataPointSnapshot.builder().value((double) value).build())
        .build();
  }

  /** The text format adds {@code _total} to the name. */
  private static MetricSnapshot counter(String name, String help, double value) {
    return CounterSnapshot.builder()
        .name(PREFIX + name)
        .help(help)
        .dataPoint(CounterDataPointSnapshot.builder().value(value).build())
        .build();
  }

  /**
   * The text format escapes a line feed but no other control character, which would break readers
   * that split lines.
   */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\u2028\\u2029&&[^\\n]]", " ");
  }
}

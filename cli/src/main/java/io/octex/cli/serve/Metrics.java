package io.octex.cli.serve;

import io.octex.runtime.Audit;
import io.octex.runtime.Status;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Counts requests, and writes Prometheus's text format. Safe for many threads. */
final class Metrics {
  private static final double[] LATENCY_BOUNDS = {
    0.00025,
    0.0005,
    0.001,
    0.0025,
    0.005,
    0.01,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    10,
    Double.POSITIVE_INFINITY
  };

  /** By their labels, which come from a fixed set: an unknown path has none of its own. */
  private final Map<String, Long> requests = new TreeMap<>();

  private final long[] searchesWithin = new long[LATENCY_BOUNDS.length];
  private double searchSeconds;
  private long queries;

  synchronized void countRequest(Optional<Endpoint> endpoint, int code, long nanoseconds) {
    String path = endpoint.map(Endpoint::path).orElse("other");
    requests.merge("{path=\"" + path + "\",code=\"" + code + "\"}", 1L, Long::sum);
    // Quick refusals would make an overloaded server look fast.
    if (endpoint.equals(Optional.of(Endpoint.SEARCH)) && code == 200) {
      double seconds = nanoseconds / 1e9;
      searchSeconds += seconds;
      for (int i = 0; i < LATENCY_BOUNDS.length; i++) {
        searchesWithin[i] += seconds <= LATENCY_BOUNDS[i] ? 1 : 0;
      }
    }
  }

  synchronized void countQueries(int count) {
    queries += count;
  }

  synchronized String text(Optional<Status> status, int queued) {
    Page page = new Page();
    page.family("requests_total", "counter", "Requests, by path and status code.");
    requests.forEach(page::sample);
    page.counter("queries_total", "Query vectors that were answered.", queries);
    page.family("search_seconds", "histogram", "From a search's headers to its answer.");
    for (int i = 0; i < LATENCY_BOUNDS.length; i++) {
      String bound = Double.isFinite(LATENCY_BOUNDS[i]) ? plain(LATENCY_BOUNDS[i]) : "+Inf";
      page.sample("_bucket{le=\"" + bound + "\"}", searchesWithin[i]);
    }
    page.sample("_sum", searchSeconds);
    page.sample("_count", searchesWithin[LATENCY_BOUNDS.length - 1]);
    page.gauge("queue_length", "Searches that wait or run.", queued);
    Runtime jvm = Runtime.getRuntime();
    page.gauge("heap_bytes", "Java heap in use.", jvm.totalMemory() - jvm.freeMemory());
    status.ifPresent(loaded -> describe(loaded, page));
    return page.text.toString();
  }

  private static void describe(Status status, Page page) {
    page.family("batch_size", "summary", "Queries in each batch that the engine searched.");
    page.sample("_sum", status.batchedQueries());
    page.sample("_count", status.batches());
    page.gauge(
        "engine_bytes", "The version's HBM, or its heap on the CPU engine.", status.engineBytes());
    page.family("index_info", "gauge", "The version being served.");
    page.sample(
        String.format(
            "{build=%s,label=%s,placement=%s}",
            quote(status.manifest().build()),
            quote(status.manifest().label()),
            quote(status.placement())),
        1);
    if (status.published() != null) {
      long age = Duration.between(status.published(), Instant.now()).toSeconds();
      page.gauge("index_age_seconds", "Since the version was published.", age);
    }
    page.gauge("index_rows", "Rows of the version, in all shards.", status.manifest().rows());
    page.gauge("hidden_ids", "Deleted ids in the loaded shards.", status.hiddenIds());
    page.counter("swaps_total", "Switches to another version.", status.swaps());
    page.counter(
        "failed_swaps_total", "Failures to load a version or a delete.", status.failedSwaps());
    page.gauge("index_stale", "1 if the last refresh failed.", status.failure() == null ? 0 : 1);
    page.gauge(
        "last_refresh_timestamp_seconds",
        "When the last refresh that succeeded began, in Unix time.",
        status.refreshed().getEpochSecond());
    describe(status.auditing(), page);
  }

  private static void describe(Status.Auditing auditing, Page page) {
    page.family("audit_recall", "gauge", "The recall of recent queries, against exact search.");
    auditing.results().forEach(audit -> page.sample(labels(audit), audit.recall()));
    page.family("audit_raise", "gauge", "Steps by which the effort lies above the calibrated one.");
    auditing.results().forEach(audit -> page.sample(labels(audit), audit.raise()));
    page.counter(
        "audited_queries_total",
        "Queries that were compared with exact search.",
        auditing.queries());
    page.family("audit_seconds_total", "counter", "Time spent on audits.");
    page.sample("", auditing.time().toNanos() / 1e9);
    page.counter(
        "failed_audits_total",
        "Rounds of audits that the engine could not finish.",
        auditing.failures());
  }

  private static String labels(Audit audit) {
    return "{k=\"" + audit.k() + "\",target=\"" + plain(audit.target()) + "\"}";
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** The format escapes three characters. Other controls would break readers that split lines. */
  private static String quote(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return '"' + escaped.replaceAll("[\\p{Cc}\\u2028\\u2029]", " ") + '"';
  }

  private static final class Page {
    final StringBuilder text = new StringBuilder();
    private String family = "";

    void family(String name, String type, String help) {
      family = "octex_" + name;
      text.append("# HELP " + family + " " + help + "\n# TYPE " + family + " " + type + "\n");
    }

    void sample(String suffix, Number value) {
      text.append(family + suffix + " " + value + "\n");
    }

    void counter(String name, String help, long value) {
      family(name, "counter", help);
      sample("", value);
    }

    void gauge(String name, String help, long value) {
      family(name, "gauge", help);
      sample("", value);
    }
  }
}

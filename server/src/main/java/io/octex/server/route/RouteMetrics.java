package io.octex.server.route;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.stream.Stream;

/** The metrics that a router has beyond those of any service. */
final class RouteMetrics {
  private final Counter requests =
      Counter.builder()
          .name("octex_backend_requests_total")
          .help("Requests to backends on behalf of searches, by their outcome.")
          .labelNames("backend", "outcome")
          .withoutExemplars()
          .build();
  private final Counter retries =
      Counter.builder()
          .name("octex_route_retries_total")
          .help("Attempts at a search that were made again because a backend failed.")
          .withoutExemplars()
          .build();

  void count(Backend backend, BackendStatus outcome) {
    requests.labelValues(backend.toString(), outcome.label()).inc();
  }

  void countRetry() {
    retries.inc();
  }

  void register(PrometheusRegistry registry, Fleet fleet) {
    // A rate misses the first event of a series that did not exist before it.
    for (Backend backend : fleet.backends()) {
      Stream.of(BackendStatus.values())
          .forEach(outcome -> requests.initLabelValues(backend.toString(), outcome.label()));
    }
    registry.register(requests);
    registry.register(retries);
    GaugeWithCallback.builder()
        .name("octex_backend_up")
        .help("1 if the backend was ready when it was last asked.")
        .labelNames("backend")
        .callback(
            gauge ->
                fleet
                    .backends()
                    .forEach(
                        each -> gauge.call(each.report().isPresent() ? 1 : 0, each.toString())))
        .register(registry);
    GaugeWithCallback.builder()
        .name("octex_missing_shards")
        .help("Shards that a whole answer lacks; at least 1 while none is possible.")
        .callback(
            gauge ->
                gauge.call(
                    fleet.routing() instanceof Routing.Outage outage ? outage.missingShards() : 0))
        .register(registry);
    GaugeWithCallback.builder()
        .name("octex_route_lag_seconds")
        .help("For how long some backend has had upserts or deletes that answers lack.")
        .callback(
            gauge ->
                gauge.call(
                    fleet.routing() instanceof Routing.Whole whole
                        ? whole.lag().toMillis() / 1e3
                        : 0))
        .register(registry);
  }
}

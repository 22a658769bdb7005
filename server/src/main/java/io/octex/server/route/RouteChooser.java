package io.octex.server.route;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which state all searches are answered from. It stays on a state, which the backends keep
 * for it, until they can give a whole answer from a newer one. For one thread at a time.
 */
final class RouteChooser {
  /**
   * Moving on before a replica has the newer state puts its load on the others. So it is waited
   * for, though not so long that one slow replica keeps all answers stale.
   */
  static final Duration WAIT_FOR_CHANGES = Duration.ofSeconds(5);

  static final Duration WAIT_FOR_BUILD = Duration.ofMinutes(2);

  /** For each build, since when a newer whole state of it has waited for replicas. */
  private final Map<String, Long> waitingSince = new HashMap<>();

  private @Nullable State chosen;
  private @Nullable Long behindSince;
  private @Nullable Long brokenSince;

  /** The state to hold. It outlasts an outage, since the missing backend may come back with it. */
  Optional<State> chosen() {
    return Optional.ofNullable(chosen);
  }

  /**
   * Chooses anew.
   *
   * @param reports those of the backends that are up
   * @param now in nanoseconds
   */
  Routing choose(List<Report> reports, long now) {
    List<Route> routes = routes(reports);
    List<Route> whole = routes.stream().filter(Route::isWhole).toList();
    if (whole.isEmpty()) {
      return routes.stream()
          .min(Comparator.comparingInt(route -> route.missing().size()))
          .map(nearest -> Routing.Outage.of(nearest, broken(now)))
          .orElseGet(() -> outage("no backend is up, so every shard is missing", now));
    }
    waitingSince
        .keySet()
        .retainAll(routes.stream().map(route -> route.state().build()).collect(Collectors.toSet()));
    Route used =
        whole.stream().filter(route -> route.state().equals(chosen)).findAny().orElse(null);
    List<Route> eligible =
        whole.stream()
            .filter(route -> used == null || replaces(route, used, reports, now))
            .toList();
    Route route = eligible.isEmpty() ? Objects.requireNonNull(used) : newest(eligible, reports);
    if (!route.state().equals(chosen)) {
      chosen = route.state();
      waitingSince.remove(chosen.build());
      behindSince = null;
    }
    brokenSince = null;
    return new Routing.Whole(route, lag(route.state(), reports, now));
  }

  /** An outage in which no shard can be searched. */
  Routing.Outage outage(String cause, long now) {
    return new Routing.Outage(cause, chosen().map(State::shards).orElse(1), broken(now));
  }

  private long broken(long now) {
    brokenSince = Objects.requireNonNullElse(brokenSince, now);
    return brokenSince;
  }

  private boolean replaces(Route next, Route used, List<Report> reports, long now) {
    if (!isNewer(next.state(), used.state(), reports)) {
      // Backends that have restarted cannot say which is newer, but one that fails is likely stale.
      return !isNewer(used.state(), next.state(), reports) && isSound(next) && !isSound(used);
    }
    String build = next.state().build();
    Duration longest = build.equals(used.state().build()) ? WAIT_FOR_CHANGES : WAIT_FOR_BUILD;
    return now - waitingSince.computeIfAbsent(build, first -> now) >= longest.toNanos()
        || used.offers().stream()
            .allMatch(offer -> next.has(offer.backend()) || offer.failure().isPresent());
  }

  private Duration lag(State used, List<Report> reports, long now) {
    boolean behind =
        reports.stream()
            .anyMatch(
                report ->
                    report.heads().stream()
                        .anyMatch(
                            head ->
                                head.build().equals(used.build())
                                    && report.ranksAbove(head, used)));
    behindSince = behind ? Objects.requireNonNullElse(behindSince, now) : null;
    return Duration.ofNanos(now - Objects.requireNonNullElse(behindSince, now));
  }

  private static boolean isSound(Route route) {
    return route.only(offer -> offer.failure().isEmpty()).isWhole();
  }

  /** Of states that no backend ranks, it takes the one that most backends have. */
  private static Route newest(List<Route> routes, List<Report> reports) {
    Comparator<Route> byNewerOnes =
        Comparator.comparingLong(
            route ->
                routes.stream()
                    .filter(other -> isNewer(other.state(), route.state(), reports))
                    .count());
    return Collections.min(routes, byNewerOnes.thenComparingInt(route -> -route.offers().size()));
  }

  /**
   * States have no order of their own, since a build can be rolled back and a delete undone. So it
   * is the order in which backends came to them, provided that they agree.
   */
  private static boolean isNewer(State one, State other, List<Report> reports) {
    return reports.stream().anyMatch(report -> report.ranksAbove(one, other))
        && reports.stream().noneMatch(report -> report.ranksAbove(other, one));
  }

  private static List<Route> routes(List<Report> reports) {
    return reports.stream()
        .flatMap(report -> report.offers().stream())
        .collect(Collectors.groupingBy(Offer::state, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(offers -> new Route(offers.getKey(), offers.getValue()))
        .toList();
  }
}

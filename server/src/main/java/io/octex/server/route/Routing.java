package io.octex.server.route;

import java.time.Duration;
import java.util.List;

/** Where searches go now, or why they can go nowhere. */
sealed interface Routing {
  /**
   * A whole answer is possible.
   *
   * @param lag for how long some backend has had upserts or deletes that the route's state lacks
   */
  record Whole(Route route, Duration lag) implements Routing {}

  /**
   * No whole answer is possible.
   *
   * @param cause names no backend, since probes need no token
   * @param missingShards at least one
   * @param since when the last whole answer was possible, by {@link System#nanoTime}
   */
  record Outage(String cause, int missingShards, long since) implements Routing {
    /** An outage for lack of some shards of a route. */
    static Outage of(Route route, long since) {
      return new Outage(causeOf(route), Math.max(1, route.missing().size()), since);
    }

    /** Says what a route lacks. */
    static String causeOf(Route route) {
      List<Integer> missing = route.missing();
      if (missing.isEmpty()) {
        return "the shard groups overlap, and none together have each shard exactly once";
      }
      return "no backend answers for "
          + (missing.size() == 1 ? "shard " + missing.get(0) : "shards " + missing)
          + " of "
          + route.state();
    }
  }
}

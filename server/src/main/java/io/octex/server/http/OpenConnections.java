package io.octex.server.http;

import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The open connections of all I/O threads. Each notes for itself since when it has kept the server
 * waiting, so a request takes no lock here.
 */
final class OpenConnections {
  private record Wait(Connection client, long nanoseconds) {}

  private final ServerLimits limits;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();

  OpenConnections(ServerLimits limits) {
    this.limits = limits;
  }

  /**
   * At the limit, the longest-waiting connection is dropped and not the new one, which may be a
   * probe.
   */
  synchronized void add(Connection client) {
    open.add(client);
    if (open.size() > limits.connections()) {
      long now = System.nanoTime();
      open.stream()
          .map(each -> new Wait(each, each.awaitedFor(now)))
          .max(Comparator.comparingLong(Wait::nanoseconds))
          .ifPresent(longest -> drop(longest.client()));
    }
  }

  void remove(Connection client) {
    open.remove(client);
  }

  void dropStalled() {
    long now = System.nanoTime();
    open.stream().filter(client -> isStalled(client, now)).forEach(this::drop);
    open.forEach(client -> client.watch(now, limits.deadline()));
  }

  /** How many requests have begun, and do not yet have all of their answer. */
  long unanswered() {
    return open.stream().filter(Connection::owesAnswer).count();
  }

  private boolean isStalled(Connection client, long now) {
    Duration limit = client.isIdle() ? limits.idle() : limits.patience();
    return client.awaitedFor(now) > limit.toNanos();
  }

  private void drop(Connection client) {
    remove(client);
    client.drop();
  }
}

package io.octex.server.http;

import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The open connections, and how long each has kept the server waiting. For the I/O thread only. */
@SuppressWarnings("FutureReturnValueIgnored") // A connection reports its end by calling remove.
final class OpenConnections {
  private final ServerLimits limits;
  private final Set<Channel> open = new HashSet<>();

  /**
   * The clients that the server is waiting for, to send or to read, and since when. The longest
   * wait is first.
   */
  private final Map<Channel, Long> awaited = new LinkedHashMap<>();

  OpenConnections(ServerLimits limits) {
    this.limits = limits;
  }

  /**
   * At the limit, the longest-waiting connection is dropped and not the new one, which may be a
   * probe.
   */
  void add(Channel client) {
    open.add(client);
    await(client);
    if (open.size() > limits.connections()) {
      drop(awaited.keySet().iterator().next());
    }
  }

  void remove(Channel client) {
    open.remove(client);
    awaited.remove(client);
  }

  /** Starts timing the client anew: it is now its turn to send or read. */
  void await(Channel client) {
    awaited.remove(client);
    if (open.contains(client)) {
      awaited.put(client, System.nanoTime());
    }
  }

  /** Stops timing the client while the server works on its request. */
  void stopAwaiting(Channel client) {
    awaited.remove(client);
  }

  void dropStalled() {
    long now = System.nanoTime();
    awaited.entrySet().stream()
        .takeWhile(client -> now - client.getValue() > limits.patience().toNanos())
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::drop);
  }

  /** How many requests have begun, and do not yet have all of their answer. */
  long unanswered() {
    return open.stream()
        .map(client -> client.pipeline().get(Connection.class))
        .filter(connection -> connection != null && connection.owesAnswer())
        .count();
  }

  private void drop(Channel client) {
    remove(client);
    client.close();
  }
}

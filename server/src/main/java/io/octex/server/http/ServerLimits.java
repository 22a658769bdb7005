package io.octex.server.http;

import io.octex.lattice.data.InvalidInputException;
import java.time.Duration;

/**
 * How much a server takes on.
 *
 * @param requestBytes of one request's body
 * @param hits queries times k, in one request
 * @param queue searches that wait or run
 * @param connections beyond which a new one replaces the one that has been quiet for longest
 * @param patience how long a client may take to begin a request, to send it, or to read its answer
 */
public record ServerLimits(
    int requestBytes, int hits, int queue, int connections, Duration patience) {
  public static final ServerLimits DEFAULT = of(8 << 20, 100_000, 256);

  public ServerLimits {
    InvalidInputException.checkRange("--max-request-bytes", requestBytes, 1, 1 << 30);
    InvalidInputException.checkRange("--max-hits", hits, 1, 1 << 24);
    InvalidInputException.checkRange("--max-queue", queue, 1, 1 << 14);
  }

  /**
   * There are more connections than searches, so a probe always gets one. The patience is longer
   * than the minute for which load balancers keep an idle connection, so that they close it first.
   */
  public static ServerLimits of(int requestBytes, int hits, int queue) {
    return new ServerLimits(requestBytes, hits, queue, queue + 2048, Duration.ofSeconds(75));
  }
}

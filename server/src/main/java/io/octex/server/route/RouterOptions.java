package io.octex.server.route;

import io.octex.lattice.data.InvalidInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where a router's backends are, and how long it waits for them.
 *
 * @param timeout for a backend's answer to a search, after which another replica is asked
 * @param poll how often each backend is asked for its states
 * @param pollTimeout after which a backend that has not answered that is down
 * @param patience how long a search waits for a whole answer to become possible
 */
public record RouterOptions(
    List<URI> backends, Duration timeout, Duration poll, Duration pollTimeout, Duration patience) {
  public static final int DEFAULT_TIMEOUT_SECONDS = 60;

  public RouterOptions {
    backends = List.copyOf(backends);
    InvalidInputException.check(!backends.isEmpty(), "--backends names no backend");
    Set<URI> distinct = new HashSet<>();
    for (URI url : backends) {
      InvalidInputException.check(distinct.add(url), "--backends names " + url + " twice");
    }
  }

  public static RouterOptions of(List<String> backends, int timeoutSeconds) {
    InvalidInputException.checkRange("--backend-timeout", timeoutSeconds, 1, 86_400);
    return new RouterOptions(
        backends.stream().map(RouterOptions::url).toList(),
        Duration.ofSeconds(timeoutSeconds),
        Duration.ofSeconds(1),
        Duration.ofSeconds(3),
        Duration.ofSeconds(5));
  }

  private static URI url(String text) {
    // The text is not quoted, in case it holds a password.
    InvalidInputException.check(!text.contains("@"), "a backend's URL must have no user name");
    String refusal = "a backend must be given as http://HOST:PORT, not as '" + text + "'";
    try {
      URI url = new URI(text.strip().replaceFirst("/$", ""));
      InvalidInputException.check(
          url.getHost() != null
              && url.getPort() <= 65535
              && url.toString().equals("http://" + url.getRawAuthority()),
          refusal);
      return url;
    } catch (URISyntaxException e) {
      throw new InvalidInputException(refusal, e);
    }
  }
}

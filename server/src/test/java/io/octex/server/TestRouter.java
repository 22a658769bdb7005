package io.octex.server;

import static io.octex.server.Client.get;
import static io.octex.server.TestServer.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.Status;
import io.octex.server.http.Access;
import io.octex.server.http.ServerLimits;
import io.octex.server.route.RouterOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A router and its backends on free ports of loopback. */
final class TestRouter implements AutoCloseable {
  final List<TestServer> backends = new ArrayList<>();
  final List<String> log = new CopyOnWriteArrayList<>();
  final List<String> urls = new ArrayList<>();
  Duration timeout = Duration.ofMinutes(1);
  Duration pollTimeout = Duration.ofMinutes(1);
  Duration patience = Duration.ofMinutes(1);
  ServerLimits limits = ServerLimits.DEFAULT;
  ServerLimits backendLimits = ServerLimits.DEFAULT;
  String token;
  Router router;

  /**
   * Adds a backend for each group, such as 0/2. It refreshes only when a test or the router asks.
   */
  TestRouter serve(Path index, String... groups) throws IOException {
    for (String group : groups) {
      TestServer backend = new TestServer(backendLimits, token).load(index, options(group));
      backends.add(backend);
      urls.add("http://127.0.0.1:" + backend.port());
    }
    return this;
  }

  static OpenOptions options(String group) {
    return OpenOptions.defaults()
        .withThreads(1)
        .withAudits(false)
        .withRefresh(Duration.ofDays(1))
        .withShardGroup(group.charAt(0) - '0', group.charAt(2) - '0');
  }

  TestRouter start() throws IOException {
    router =
        Router.listen(
            Access.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), token),
            limits,
            new RouterOptions(
                urls.stream().map(URI::create).toList(),
                timeout,
                Duration.ofMillis(50),
                pollTimeout,
                patience),
            log::add);
    return this;
  }

  TestRouter ready() throws Exception {
    start();
    await(() -> ask(get("/ready")).status() == 200);
    return this;
  }

  int port() {
    return router.address().getPort();
  }

  Client.Reply ask(String request) throws IOException {
    return Client.ask(port(), request);
  }

  JsonNode version() throws IOException {
    return ask(get("/version")).json();
  }

  /** Waits until answers come from the state that a server has. */
  void awaitStateOf(TestServer server) throws Exception {
    Status wanted = server.index.status();
    await(
        () -> {
          Client.Reply reply = ask(get("/version"));
          return reply.status() == 200
              && reply.json().get("build").asText().equals(wanted.version().build())
              && reply.json().at("/pending/place").asText().equals(wanted.pending().place());
        });
  }

  /** The sum of a metric's series whose lines hold all of these texts. */
  double metric(String name, String... labels) throws IOException {
    return ask(get("/metrics"))
        .body()
        .lines()
        .filter(line -> line.startsWith(name) && Stream.of(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElseThrow();
  }

  @Override
  public void close() throws IOException {
    if (router != null) {
      router.close();
    }
    for (TestServer backend : backends) {
      backend.close();
    }
  }
}

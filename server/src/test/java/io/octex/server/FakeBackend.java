package io.octex.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.octex.runtime.Audit;
import io.octex.server.http.RouterProtocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reports the states of a real server, but answers every search with a status and no hits. */
final class FakeBackend implements AutoCloseable {
  /** In place of a status: from the next search on it answers nothing, polls included. */
  static final int FREEZE = 0;

  volatile int status = 500;

  /** Whether a client followed the Location header that every answer has. */
  volatile boolean redirected;

  private final HttpServer http;
  private final byte[] states;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  /** It reports these audits too, which a server with a tiny index never has. */
  FakeBackend(TestServer real, Audit... audits) throws IOException {
    JsonNode report = real.ask(Client.head("POST " + RouterProtocol.STATES)).json();
    for (JsonNode state : report.get("states")) {
      Stream.of(audits).forEach(state.withArrayProperty("audits")::addPOJO);
    }
    states = new ObjectMapper().writeValueAsBytes(report);
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/", this::answer);
    http.start();
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  @Override
  public void close() {
    closed.complete(null);
    http.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().getPath();
      redirected |= path.equals("/elsewhere");
      boolean isPoll = path.equals(RouterProtocol.STATES);
      if (!isPoll && status == FREEZE) {
        closed.join(); // The server has only this thread.
        return;
      }
      byte[] body = isPoll ? states : new byte[] {'?'};
      exchange.getResponseHeaders().set("Location", url() + "/elsewhere");
      exchange.sendResponseHeaders(isPoll ? 200 : status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}

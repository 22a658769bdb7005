package io.octex.server;

import io.netty.util.NetUtil;
import io.octex.server.endpoint.StatusEndpoints;
import io.octex.server.http.Access;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Endpoints;
import io.octex.server.http.HttpListener;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServiceState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** What a server and a router have in common: they listen, answer the probes, and drain. */
public abstract sealed class HttpService implements AutoCloseable permits Server, Router {
  static final Duration TICK = Duration.ofMillis(100);

  /** With the default delay, within the 30 seconds that Kubernetes allows. */
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(20);

  private final ServiceState state;
  private final HttpListener http;

  /** Listens at once, with these endpoints and those that every service has. */
  HttpService(Access access, ServerLimits limits, ServiceState state, List<Endpoint> own)
      throws IOException {
    this.state = state;
    List<Endpoint> endpoints = new ArrayList<>(own);
    endpoints.addAll(StatusEndpoints.common(state));
    http = new HttpListener(access, limits, new Endpoints(endpoints, access, limits, state));
    state.log("listening on http://" + NetUtil.toSocketAddressString(http.address()));
  }

  public InetSocketAddress address() {
    return http.address();
  }

  /**
   * Stops being ready, stops taking searches after the delay, and returns when the requests that
   * had begun have their answers. An interrupt cuts the waiting short.
   */
  public void drain(Duration delay) {
    state.enter(ServiceState.Phase.LEAVING);
    state.log("stopping");
    waitUntil(state::isStarting, delay);
    state.enter(ServiceState.Phase.DRAINING);
    waitUntil(() -> http.unanswered() == 0, LONGEST_DRAIN);
    long left = http.unanswered();
    state.log(left == 0 ? "drained" : "gave up on " + left + " unfinished requests");
  }

  /** Drops every connection. */
  @Override
  public void close() {
    http.close();
  }

  /** Runs a task that never blocks on an I/O thread, again and again. */
  final void everyTick(Runnable task) {
    http.repeat(TICK, task);
  }

  private static void waitUntil(BooleanSupplier done, Duration longest) {
    long began = System.nanoTime();
    while (!done.getAsBoolean()
        && !Thread.currentThread().isInterrupted()
        && System.nanoTime() - began < longest.toNanos()) {
      LockSupport.parkNanos(TICK.toNanos());
    }
  }
}

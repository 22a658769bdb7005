package io.octex.server;

import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.Status;
import io.octex.server.endpoint.LiveEndpoint;
import io.octex.server.endpoint.MetricsEndpoint;
import io.octex.server.endpoint.OpenApiEndpoint;
import io.octex.server.endpoint.ReadyEndpoint;
import io.octex.server.endpoint.SearchEndpoint;
import io.octex.server.endpoint.VersionEndpoint;
import io.octex.server.http.Access;
import io.octex.server.http.Dispatcher;
import io.octex.server.http.Endpoint;
import io.octex.server.http.HttpListener;
import io.octex.server.http.ServerLimits;
import io.octex.server.search.SearchQueue;
import io.octex.server.state.Health;
import io.octex.server.state.ServedIndex;
import io.octex.server.state.ServerState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP server for one index. The I/O threads answer the probes themselves, so they get through
 * when every search waits.
 */
public final class Server implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(100);

  /** With the default delay, within the 30 seconds that Kubernetes allows. */
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(20);

  private final ScheduledExecutorService trials =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("octex-health", true));
  private final ExecutorService workers;
  private final Consumer<String> log;
  private final ServerState state;
  private final HttpListener http;
  private @Nullable String loggedBuild;
  private @Nullable String loggedFailure;

  @SuppressWarnings("FutureReturnValueIgnored") // The trials end with their thread.
  Server(
      Access access,
      ServerLimits limits,
      ExecutorService workers,
      Duration trialInterval,
      LongSupplier clock,
      Consumer<String> log)
      throws IOException {
    this.workers = workers;
    this.log = log;
    state = new ServerState(limits.queue(), clock, log);
    List<Endpoint> endpoints =
        List.of(
            new SearchEndpoint(state, limits, workers),
            new VersionEndpoint(state, limits),
            new MetricsEndpoint(state),
            new LiveEndpoint(state),
            new ReadyEndpoint(state),
            new OpenApiEndpoint());
    http = new HttpListener(access, limits, new Dispatcher(endpoints, access, limits, state));
    log.accept("listening on http://" + NetUtil.toSocketAddressString(http.address()));
    http.repeat(TICK, this::tick);
    trials.scheduleWithFixedDelay(
        state::checkEngine, 0, trialInterval.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Starts a server that is live, but not ready until it has an index to {@link #serve}. */
  public static Server listen(Access access, ServerLimits limits, Consumer<String> log)
      throws IOException {
    ExecutorService workers =
        Executors.newFixedThreadPool(
            SearchQueue.WORKERS, new DefaultThreadFactory("octex-search", true));
    return new Server(access, limits, workers, Health.TRIAL_INTERVAL, System::nanoTime, log);
  }

  public InetSocketAddress address() {
    return http.address();
  }

  /** The caller still owns the index. */
  public void serve(OctexIndex index) {
    serve(new ServedIndex(index::status, index::search, index::searchByIds));
  }

  public void serve(ServedIndex index) {
    state.serve(index);
  }

  /**
   * Stops being ready, stops taking searches after the delay, and returns when the requests that
   * had begun have their answers. An interrupt cuts the waiting short.
   */
  public void drain(Duration delay) {
    state.enter(ServerState.Phase.LEAVING);
    log.accept("stopping");
    waitUntil(() -> state.status().isEmpty(), delay);
    state.enter(ServerState.Phase.DRAINING);
    waitUntil(() -> http.unanswered() == 0, LONGEST_DRAIN);
    long left = http.unanswered();
    log.accept(left == 0 ? "drained" : "gave up on " + left + " unfinished requests");
  }

  /** Drops every connection. */
  @Override
  public void close() {
    http.close();
    workers.shutdown();
    trials.shutdown();
  }

  private void tick() {

    Optional<Status> status = state.status();
    status.ifPresent(state::watchEngine);
    status.ifPresent(this::logChanges);
  }

  private void logChanges(Status status) {
    String build = status.version().build();
    if (!build.equals(loggedBuild)) {
      log.accept("serving build " + build + " on the " + status.placement());
    }
    if (status.failure() != null && !status.failure().equals(loggedFailure)) {
      log.accept("refresh failed, still serving build " + build + ": " + status.failure());
    }
    loggedBuild = build;
    loggedFailure = status.failure();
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

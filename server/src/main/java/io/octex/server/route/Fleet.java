package io.octex.server.route;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.octex.server.http.Access;
import io.octex.server.http.HttpException;
import io.octex.server.http.RouterProtocol;
import io.octex.server.http.Upstream;
import io.octex.server.state.ServiceState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Polls the backends, and keeps the routing up to date. It is ready while they can give a whole
 * answer. Each poll also renews the hold on the chosen state. Safe for many threads, since all that
 * changes is changed on one of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A request's failure is part of its result.
public final class Fleet extends ServiceState implements AutoCloseable {
  private static final int IO_THREADS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  private final RouterOptions options;
  private final EventLoopGroup io =
      new NioEventLoopGroup(IO_THREADS, new DefaultThreadFactory("octex-backend-io", true));
  private final EventLoop thread = io.next();
  private final List<Backend> backends = new ArrayList<>();
  private final RouteChooser chooser = new RouteChooser();
  private final RouteMetrics metrics = new RouteMetrics();
  private final JointRefresh jointRefresh;

  /** For each backend with a poll under way, the end of the poll that is to follow, if one is. */
  private final Map<Backend, Optional<CompletableFuture<Void>>> polling = new HashMap<>();

  private volatile Routing routing;
  private volatile boolean starting = true;
  private String logged = "";

  /** The backends get the token of this access. */
  public Fleet(RouterOptions options, Access access, int queueLimit, Consumer<String> log) {
    super(queueLimit, log);
    this.options = options;
    options
        .backends()
        .forEach(url -> backends.add(new Backend(url, new Upstream(url, access, io))));
    jointRefresh = new JointRefresh(backends, options, thread, this::poll);
    routing = chooser.outage("the backends have not all been asked yet", System.nanoTime());
    metrics.register(metrics().registry(), this);
  }

  public void start() {
    thread.scheduleWithFixedDelay(
        () -> backends.forEach(this::poll), 0, options.poll().toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    io.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    backends.forEach(Backend::close);
  }

  Routing routing() {
    return routing;
  }

  @Override
  public boolean isStarting() {
    return starting;
  }

  @Override
  public void requireReady() {
    if (routing instanceof Routing.Outage outage) {
      throw HttpException.unavailable(outage.cause());
    }
  }

  /** Restarting a router brings no backend back, so it is live for as long as it answers. */
  @Override
  public void requireLive() {}

  public RouterOptions options() {
    return options;
  }

  List<Backend> backends() {
    return backends;
  }

  RouteMetrics routeMetrics() {
    return metrics;
  }

  /** Asks a backend for its report ahead of time, since a search found it changed. */
  void doubt(Backend backend) {
    thread.execute(() -> poll(backend));
  }

  /** A 503 that names what is missing, and what each backend has. */
  HttpException refusal(Routing.Outage outage) {
    return HttpException.unavailable(
        backends.stream()
            .map(Backend::describe)
            .collect(Collectors.joining("; ", outage.cause() + " (", ")")));
  }

  /** Completes after a poll that began no sooner than now. They go one by one, to stay in order. */
  private CompletableFuture<Void> poll(Backend backend) {
    if (polling.containsKey(backend)) {
      CompletableFuture<Void> next = polling.get(backend).orElseGet(CompletableFuture::new);
      polling.put(backend, Optional.of(next));
      return next;
    }
    polling.put(backend, Optional.empty());
    Map<String, String> hold =
        chooser
            .chosen()
            .map(
                state ->
                    Map.of(
                        RouterProtocol.BUILD_HEADER, state.build(),
                        RouterProtocol.STATE_HEADER, state.name()))
            .orElse(Map.of());
    return backend
        .post(RouterProtocol.STATES, hold, options.pollTimeout())
        .thenAcceptAsync(
            result -> {
              polling
                  .remove(backend)
                  .ifPresent(next -> poll(backend).whenComplete((done, e) -> next.complete(null)));
              note(backend, result);
              reroute();
            },
            thread);
  }

  private void note(Backend backend, Result poll) {
    Backend.Poll before = backend.lastPoll();
    backend.note(poll);
    if (!backend.lastPoll().problem().equals(before.problem())) {
      log(backend.describe());
    }
  }

  private void reroute() {
    // Until all have been asked, a backend of another index may still turn up.
    if (backends.stream().anyMatch(backend -> backend.lastPoll().equals(Backend.UNPOLLED))) {
      return;
    }
    Optional<State> before = chooser.chosen();
    long now = System.nanoTime();
    if (indexes() > 1) {
      routing = chooser.outage("the backends have different indexes; give all one --index", now);
    } else {
      routing =
          chooser.choose(backends.stream().flatMap(each -> each.report().stream()).toList(), now);
      jointRefresh.startIfNeeded();
    }
    starting &= routing instanceof Routing.Outage;
    if (!chooser.chosen().equals(before)) {
      backends.forEach(this::poll);
    }
    logRouting();
  }

  /**
   * A backend that is down still counts, or its failure would hand its clients to another index.
   */
  private long indexes() {
    return backends.stream()
        .map(backend -> backend.lastPoll().index())
        .filter(Objects::nonNull)
        .distinct()
        .count();
  }

  /** The place is left out of the comparison, since it changes with every upsert. */
  private void logRouting() {
    String line =
        routing instanceof Routing.Outage outage
            ? "not ready: " + outage.cause()
            : "routing to build " + chooser.chosen().orElseThrow().build();
    String gist = line.replaceFirst(" at place .*", "");
    if (!gist.equals(logged)) {
      log(line);
    }
    logged = gist;
  }
}

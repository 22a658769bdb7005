package io.octex.cli.serve;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.Status;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
 * An HTTP server for one index. One thread does all the I/O without blocking, and answers the
 * probes, so a slow client holds no thread. (The JDK's server gives each one a thread.)
 */
public final class Server implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(100);

  /** With the default delay, within the 30 seconds that Kubernetes allows. */
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(20);

  private final EventLoopGroup io = new NioEventLoopGroup(1, new DefaultThreadFactory("octex-io"));
  private final ScheduledExecutorService trials =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("octex-health", true));
  private final ExecutorService workers;
  private final Consumer<String> log;
  private final Api api;
  private final Clients clients;
  private final InetSocketAddress address;
  private @Nullable String loggedBuild;
  private @Nullable String loggedFailure;

  @SuppressWarnings("FutureReturnValueIgnored") // The repeating tasks end with their threads.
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
    api = new Api(access, limits, workers, clock, log);
    clients = new Clients(limits);
    address = bind(access.address(), new Budget(limits));
    log.accept("listening on http://" + NetUtil.toSocketAddressString(address));
    io.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    trials.scheduleWithFixedDelay(
        api::checkEngine, 0, trialInterval.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Starts a server that is live, but not ready until it has an index to {@link #serve}. */
  public static Server listen(Access access, ServerLimits limits, Consumer<String> log)
      throws IOException {
    ExecutorService workers =
        Executors.newCachedThreadPool(new DefaultThreadFactory("octex-search", true));
    return new Server(access, limits, workers, Health.TRIAL_INTERVAL, System::nanoTime, log);
  }

  public InetSocketAddress address() {
    return address;
  }

  /** The caller still owns the index. */
  public void serve(OctexIndex index) {
    serve(new Served(index::status, index::search));
  }

  void serve(Served index) {
    api.serve(index);
  }

  /**
   * Stops being ready, stops taking searches after the delay, and returns when the requests that
   * had begun have their answers. An interrupt cuts the waiting short.
   */
  public void drain(Duration delay) {
    api.enter(Api.Phase.LEAVING);
    log.accept("stopping");
    waitUntil(() -> api.status().isEmpty(), delay);
    api.enter(Api.Phase.DRAINING);
    waitUntil(() -> unanswered() == 0, LONGEST_DRAIN);
    long left = unanswered();
    log.accept(left == 0 ? "drained" : "gave up on " + left + " unfinished requests");
  }

  /** Drops every connection. */
  @Override
  public void close() {
    io.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    workers.shutdown();
    trials.shutdown();
  }

  private InetSocketAddress bind(InetSocketAddress wanted, Budget budget) throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(io)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel client) {
                    client
                        .pipeline()
                        .addLast(
                            new HttpRequestDecoder(),
                            new HttpResponseEncoder(),
                            new Connection(api, budget, clients));
                  }
                })
            .bind(wanted)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw new IOException(
          "cannot listen on "
              + NetUtil.toSocketAddressString(wanted)
              + ": "
              + bound.cause().getMessage(),
          bound.cause());
    }
    return (InetSocketAddress) bound.channel().localAddress();
  }

  private void tick() {
    clients.dropStalled();
    Optional<Status> status = api.status();
    status.ifPresent(api::watchEngine);
    status.ifPresent(this::logChanges);
  }

  private void logChanges(Status status) {
    String build = status.manifest().build();
    if (!build.equals(loggedBuild)) {
      log.accept("serving build " + build + " on the " + status.placement());
    }
    if (status.failure() != null && !status.failure().equals(loggedFailure)) {
      log.accept("refresh failed, still serving build " + build + ": " + status.failure());
    }
    loggedBuild = build;
    loggedFailure = status.failure();
  }

  private long unanswered() {
    return CompletableFuture.supplyAsync(clients::unanswered, io).join();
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

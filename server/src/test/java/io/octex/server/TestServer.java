package io.octex.server;

import io.octex.runtime.EngineChoice;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.server.http.Access;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A server on a free port of loopback, whose searches a test can hold up. */
public final class TestServer implements AutoCloseable {
  public final List<String> log = new CopyOnWriteArrayList<>();

  /** In nanoseconds. It stands still unless a test moves it. */
  public final AtomicLong clock = new AtomicLong();

  public final Server server;
  public OctexIndex index;

  private final List<Client> clients = new ArrayList<>();
  private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

  public TestServer(ServerLimits limits, String token) throws IOException {
    ExecutorService workers =
        new ThreadPoolExecutor(16, 16, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
          @Override
          protected void beforeExecute(Thread thread, Runnable search) {
            gate.join();
          }
        };
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server =
        new Server(
            Access.of(address, token),
            limits,
            new ServerState(limits.queue(), clock::get, log::add),
            workers,
            Duration.ofMillis(5));
  }

  public static TestServer of(Path location) throws IOException {
    return new TestServer(ServerLimits.DEFAULT, null).load(location);
  }

  public static TestServer withToken(Path location, String token) throws IOException {
    return new TestServer(ServerLimits.DEFAULT, token).load(location);
  }

  public static TestServer ofGroup(Path location, int group, int groups) throws IOException {
    return new TestServer(ServerLimits.DEFAULT, null)
        .load(location, OpenOptions.defaults().withShardGroup(group, groups));
  }

  public TestServer load(Path location) throws IOException {
    return load(location, OpenOptions.defaults().withRefresh(Duration.ZERO));
  }

  TestServer load(Path location, OpenOptions options) throws IOException {
    index = OctexIndex.open(location.toString(), options.withEngine(EngineChoice.CPU));
    server.serve(index);
    return this;
  }

  public int port() {
    return server.address().getPort();
  }

  public Client.Reply ask(String request) throws IOException {
    return Client.ask(port(), request);
  }

  /** A connection that closes with the server. */
  public Client connect() throws IOException {
    Client client = new Client(port());
    clients.add(client);
    return client;
  }

  String metrics() throws IOException {
    return ask(Client.get("/metrics")).body();
  }

  void holdSearches() {
    gate = new CompletableFuture<>();
  }

  void releaseSearches() {
    gate.complete(null);
  }

  /** The test's timeout ends a wait that is in vain. */
  public static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(10);
    }
  }

  @Override
  public void close() throws IOException {
    releaseSearches();
    for (Client client : clients) {
      client.close();
    }
    server.close();
    if (index != null) {
      index.close();
    }
  }
}

package io.octex.server.route;

import io.octex.server.http.Upstream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One server behind the router, and what was last heard of it. Safe for many threads. */
final class Backend {
  /**
   * What the last poll found.
   *
   * @param report null if the backend is down
   * @param problem why it is down
   * @param index the location that it last reported, even if it has gone down since
   */
  record Poll(@Nullable Report report, String problem, @Nullable String index) {}

  static final Poll UNPOLLED = new Poll(null, "it has not answered yet", null);

  private final URI url;
  private final Upstream upstream;
  private final AtomicInteger inFlight = new AtomicInteger();
  private volatile Poll lastPoll = UNPOLLED;

  Backend(URI url, Upstream upstream) {
    this.url = url;
    this.upstream = upstream;
  }

  Poll lastPoll() {
    return lastPoll;
  }

  Optional<Report> report() {
    return Optional.ofNullable(lastPoll.report());
  }

  /** How many requests it has yet to answer. */
  int inFlight() {
    return inFlight.get();
  }

  CompletableFuture<Result> post(String path, Map<String, String> headers, Duration timeout) {
    return post(path, headers, timeout, new CompletableFuture<>());
  }

  /**
   * The future never fails. A request that is abandoned loses its connection, and so ends there
   * too.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  CompletableFuture<Result> post(
      String path,
      Map<String, String> headers,
      Duration timeout,
      CompletableFuture<Void> abandoned,
      ByteBuffer... body) {
    CompletableFuture<Upstream.Reply> reply = upstream.post(path, headers, timeout, body);
    abandoned.thenRun(() -> reply.cancel(false));
    inFlight.incrementAndGet();
    return reply.handle(
        (answer, failure) -> {
          inFlight.decrementAndGet();
          return Result.of(answer, failure);
        });
  }

  /** Takes the result of a poll. It is for one thread at a time. */
  void note(Result poll) {
    if (poll.outcome() == BackendStatus.TIMEOUT) {
      // A frozen process or a lost host closes no connection, and its searches would wait in vain.
      upstream.dropConnections();
    }
    String problem =
        poll.status() == 404 ? "it is no octex serve, or an older one than this" : poll.cause();
    if (poll.outcome() == BackendStatus.OK) {
      try {
        Report report = Report.parse(this, poll.body());
        lastPoll = new Poll(report, "", report.index());
        return;
      } catch (IOException | RuntimeException e) {
        problem = "its answer is not that of octex serve";
      }
    }
    lastPoll = new Poll(null, problem, lastPoll.index());
  }

  /** One phrase for people. */
  String describe() {
    Poll now = lastPoll;
    Report report = now.report();
    return report == null
        ? url
            + " is down: "
            + now.problem()
            + (now.index() == null ? "" : ", and had " + now.index())
        : url
            + " has shards "
            + report.newest().shards()
            + " of "
            + report.newest().state()
            + " of "
            + report.index();
  }

  void close() {
    upstream.close();
  }

  @Override
  public String toString() {
    return url.toString();
  }
}

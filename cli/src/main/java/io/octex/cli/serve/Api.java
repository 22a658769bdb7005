package io.octex.cli.serve;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.Answer;
import io.octex.runtime.LabelMismatchException;
import io.octex.runtime.Status;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each request gets. Only searches leave the calling thread, and nothing blocks it.
 */
final class Api {
  /** A stopping server is first not ready, and later takes no new searches. */
  enum Phase {
    RUNNING,
    LEAVING,
    DRAINING
  }

  /** An answer is on the heap, and once more outside it while it is sent. */
  private static final long LARGEST_ANSWER =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 2);

  private final Access access;
  private final ServerLimits limits;
  private final Executor workers;
  private final Consumer<String> log;
  private final Semaphore queue;
  private final Filters filters = new Filters();
  private final Metrics metrics = new Metrics();
  private final Health health;
  private volatile @Nullable Served index;
  private volatile Phase phase = Phase.RUNNING;

  Api(
      Access access,
      ServerLimits limits,
      Executor workers,
      LongSupplier clock,
      Consumer<String> log) {
    this.access = access;
    this.limits = limits;
    this.workers = workers;
    this.log = log;
    queue = new Semaphore(limits.queue());
    health = new Health(clock, log);
  }

  void serve(Served loaded) {
    index = loaded;
  }

  void enter(Phase next) {
    phase = next;
  }

  boolean isStopping() {
    return phase != Phase.RUNNING;
  }

  Optional<Status> status() {
    return Optional.ofNullable(index).map(loaded -> loaded.status().get());
  }

  /** May search, so it is not for the I/O thread. */
  void checkEngine() {
    Served loaded = index;
    if (loaded != null) {
      health.check(loaded::trial);
    }
  }

  /** For the I/O thread, which goes on when the engine hangs. */
  void watchEngine(Status status) {
    health.observe(status.batches(), queue.availablePermits() < limits.queue());
  }

  Metrics metrics() {
    return metrics;
  }

  /** Throws whatever refusal a request has earned by its headers, before its body is read. */
  Endpoint admit(HttpRequest request) {
    Optional<Endpoint> known = Endpoint.of(request);
    access.check(request.headers(), known.filter(Endpoint::isProbe).isPresent());
    Endpoint endpoint = known.orElseThrow(Endpoint::unknown);
    endpoint.checkMethod(request.method());
    checkBodySize(endpoint, HttpUtil.getContentLength(request, 0L));
    if (endpoint == Endpoint.SEARCH) {
      admitSearch(request);
    }
    return endpoint;
  }

  void checkBodySize(Endpoint endpoint, long bytes) {
    if (endpoint != Endpoint.SEARCH && bytes > 0) {
      throw Refusal.badRequest(endpoint.path() + " takes no body");
    }
    if (bytes > limits.requestBytes()) {
      throw Refusal.tooLarge("the body is above the limit of " + limits.requestBytes() + " bytes");
    }
  }

  /** Throws a refusal, or calls {@code reply} once, on any thread. */
  void answer(
      Endpoint endpoint, byte[] body, Budget.Share share, Consumer<FullHttpResponse> reply) {
    switch (endpoint) {
      case SEARCH -> enqueue(body, share, reply);
      case VERSION -> reply.accept(Responses.version(loaded().status().get()));
      case METRICS ->
          reply.accept(
              Responses.metrics(metrics.text(status(), limits.queue() - queue.availablePermits())));
      case LIVE -> {
        requireEngine(health.isLive());
        reply.accept(Responses.probe("live"));
      }
      case READY -> {
        refuseFrom(Phase.LEAVING);
        loaded();
        requireEngine(health.isReady());
        reply.accept(Responses.probe("ready"));
      }
    }
  }

  /** What a client is told of a failure. One that is not the client's doing is logged. */
  FullHttpResponse explain(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.response();
    }
    String cause = String.valueOf(failure.getMessage());
    if (failure instanceof LabelMismatchException) {
      return Responses.error(HttpResponseStatus.CONFLICT, cause);
    }
    if (failure instanceof InvalidInputException) {
      return Responses.error(HttpResponseStatus.BAD_REQUEST, cause);
    }
    health.suspect();
    log.accept(
        "a request failed: " + failure + Stream.of(failure.getStackTrace()).limit(3).toList());
    return Responses.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, failure.toString());
  }

  private void admitSearch(HttpRequest request) {
    if (request.uri().contains("?")) {
      throw Refusal.badRequest("a search takes no parameters in its URL; put them in the body");
    }
    String type = request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").split(";", 2)[0];
    if (!HttpHeaderValues.APPLICATION_JSON.contentEqualsIgnoreCase(type.strip())
        || !request
            .headers()
            .get(HttpHeaderNames.CONTENT_ENCODING, "identity")
            .equals("identity")) {
      throw new Refusal(
          HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE,
          "the body must be uncompressed JSON, with Content-Type: application/json");
    }
    refuseFrom(Phase.DRAINING);
    loaded();
  }

  /** Each search has a thread, and waits in the index, where it joins others in a batch. */
  private void enqueue(byte[] body, Budget.Share share, Consumer<FullHttpResponse> reply) {
    if (!queue.tryAcquire()) {
      throw Refusal.overloaded("the queue of " + limits.queue() + " searches is full");
    }
    try {
      workers.execute(() -> reply.accept(search(body, share)));
    } catch (RuntimeException | OutOfMemoryError e) {
      queue.release();
      throw e;
    }
  }

  private FullHttpResponse search(byte[] body, Budget.Share share) {
    try {
      SearchRequest request = SearchRequest.parse(body, limits.hits());
      share.addHits(request.hits());
      Answer answer = loaded().search().apply(request.vectors(), request.options(filters));
      long bytes = Responses.mostBytes(answer);
      if (bytes > LARGEST_ANSWER) {
        throw Refusal.tooLarge(
            "the answer would be above " + LARGEST_ANSWER + " bytes; ask for fewer hits at a time");
      }
      share.addBytes(Math.max(0, bytes - request.hits() * Budget.HIT_BYTES));
      metrics.countQueries(answer.hits().queries());
      return Responses.answer(answer, request.stringIds(), (int) bytes);
    } catch (RuntimeException | Error e) {
      return explain(e);
    } finally {
      queue.release();
    }
  }

  /** The cause is left to the log, since the probes need no token. */
  private static void requireEngine(boolean works) {
    if (!works) {
      throw Refusal.unavailable(
          "the engine keeps failing or hangs; restart the server if this lasts");
    }
  }

  private Served loaded() {
    Served loaded = index;
    if (loaded == null) {
      throw Refusal.unavailable("the index is still loading");
    }
    return loaded;
  }

  private void refuseFrom(Phase first) {
    if (phase.compareTo(first) >= 0) {
      throw Refusal.unavailable("the server is stopping");
    }
  }
}

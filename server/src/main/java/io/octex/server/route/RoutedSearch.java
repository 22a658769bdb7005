package io.octex.server.route;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.runtime.Answer;
import io.octex.runtime.column.Excerpt;
import io.octex.server.http.Call;
import io.octex.server.http.HttpException;
import io.octex.server.http.RouterProtocol;
import io.octex.server.http.WireFormat;
import io.octex.wire.ArrowAnswerReader;
import io.octex.wire.SearchRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One batch of searches on its way through the backends. Each attempt asks backends that together
 * have every shard of one state, apart from those that have answered for that state already. Its
 * steps run one after another, and none waits.
 */
public final class RoutedSearch {
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** Reads a backend's answer. */
  private interface Reader<T> {
    T read(Offer offer, byte[] answer) throws IOException;
  }

  private final Fleet fleet;
  private final List<ByteBuffer> bodies;

  /** The first call, which has the format of all, and is charged for their memory. */
  private final Call call;

  private final CompletableFuture<Void> abandoned;
  private final Executor workers;
  private final int queries;
  private final int k;

  /** The ids whose stored vectors are the queries; empty if the request has its own. */
  private final List<String> ids;

  /** The backends that this search no longer asks. */
  private final Map<Backend, Result> failed = new LinkedHashMap<>();

  /** What backends have answered, all for one state. */
  private final Map<List<Integer>, byte[]> vectorsByShards = new HashMap<>();

  private final Map<List<Integer>, Answer> hitsByShards = new HashMap<>();
  private @Nullable State state;
  private @Nullable Long waitingSince;

  public RoutedSearch(
      Fleet fleet,
      List<Call> calls,
      SearchRequest request,
      CompletableFuture<Void> abandoned,
      Executor workers) {
    this.fleet = fleet;
    bodies = calls.stream().map(Call::body).toList();
    call = calls.get(0);
    this.abandoned = abandoned;
    this.workers = workers;
    queries = request.queries();
    k = request.common().options().k();
    ids = request.common().byIds() ? request.ids() : List.of();
  }

  /** Gives a whole answer on a worker, or fails with what the client is to be told. */
  public CompletableFuture<Answer> run() {
    checkWanted();
    Routing routing = fleet.routing();
    if (routing instanceof Routing.Outage outage) {
      return runLater(outage.since(), () -> fleet.refusal(outage));
    }
    Route route = ((Routing.Whole) routing).route();
    if (!route.state().equals(state)) {
      state = route.state();
      vectorsByShards.clear();
      hitsByShards.clear();
    }
    Route usable =
        route.only(
            offer ->
                !failed.containsKey(offer.backend()) || hitsByShards.containsKey(offer.shards()));
    List<Offer> cover = usable.cover(offer -> offer.backend().inFlight()).orElse(null);
    if (cover != null) {
      return ids.isEmpty() ? search(cover, ByteBuffer.allocate(0)) : searchByIds(cover);
    }
    if (failed.values().stream().anyMatch(result -> result.outcome().isPassing())) {
      return runLater(System.nanoTime(), () -> refusal(usable));
    }
    throw refusal(usable);
  }

  /** An id's vector is in one shard group only, so all are asked for it before any can search. */
  private CompletableFuture<Answer> searchByIds(List<Offer> cover) {
    int dimension = cover.get(0).state().dimension();
    int bytes = RouterProtocol.checkVectorBytes((long) queries * dimension * Float.BYTES);
    return ask(
            cover,
            RouterProtocol.VECTORS,
            ByteBuffer.allocate(0),
            vectorsByShards,
            (offer, answer) -> answer)
        .thenCompose(
            answers ->
                answers.isEmpty() ? retry() : search(cover, vectors(answers, dimension, bytes)));
  }

  private ByteBuffer vectors(List<byte[]> answers, int dimension, int bytes) {
    call.memory().addBytes(bytes);
    ByteBuffer vectors = ByteBuffer.allocate(bytes);
    BitSet found = new BitSet();
    answers.forEach(answer -> RouterProtocol.readFound(answer, dimension, vectors, found));
    int absent = found.nextClearBit(0);
    if (absent < queries) {
      throw HttpException.badRequest(
          "query " + absent + ": the index has no id '" + Excerpt.of(ids.get(absent)) + "'");
    }
    return vectors;
  }

  private CompletableFuture<Answer> search(List<Offer> cover, ByteBuffer vectors) {
    Reader<Answer> reader =
        (offer, answer) ->
            ArrowAnswerReader.read(answer, offer.state().source(k), offer.shards(), queries);
    return ask(cover, "/search", vectors, hitsByShards, reader)
        .thenCompose(
            answers ->
                answers.isEmpty()
                    ? retry()
                    : CompletableFuture.completedFuture(Answer.merge(answers)));
  }

  /** Gives the answers of the whole cover, or none if a backend failed. */
  private <T> CompletableFuture<List<T>> ask(
      List<Offer> cover,
      String path,
      ByteBuffer vectors,
      Map<List<Integer>, T> answers,
      Reader<T> reader) {
    Map<String, String> headers =
        Map.of(
            "content-type",
            WireFormat.ofBody(call.headers()).mediaType(),
            RouterProtocol.STATE_HEADER,
            cover.get(0).state().name(),
            RouterProtocol.VECTOR_BYTES_HEADER,
            Integer.toString(vectors.remaining()),
            RouterProtocol.PARTS_HEADER,
            RouterProtocol.lengthsOf(bodies));
    ByteBuffer[] body =
        Stream.concat(Stream.of(vectors), bodies.stream()).toArray(ByteBuffer[]::new);
    List<Offer> asked =
        cover.stream().filter(offer -> !answers.containsKey(offer.shards())).toList();
    List<CompletableFuture<Result>> results =
        asked.stream()
            .map(
                offer ->
                    offer.backend().post(path, headers, fleet.options().timeout(), abandoned, body))
            .toList();
    return CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(
            all -> {
              checkWanted();
              List<Result> ended = new ArrayList<>();
              for (int i = 0; i < asked.size(); i++) {
                ended.add(take(asked.get(i), results.get(i).join(), answers, reader));
              }
              passOnRefusal(ended);
              List<T> whole = new ArrayList<>();
              cover.forEach(
                  offer -> Optional.ofNullable(answers.get(offer.shards())).ifPresent(whole::add));
              return whole.size() == cover.size() ? whole : List.of();
            },
            workers);
  }

  private <T> Result take(
      Offer offer, Result received, Map<List<Integer>, T> answers, Reader<T> reader) {
    Result result = received;
    if (result.outcome() == BackendStatus.OK) {
      call.memory().addBytes(result.body().length);
      try {
        answers.put(offer.shards(), reader.read(offer, result.body()));
      } catch (IOException e) {
        result = Result.failed(BackendStatus.ERROR, e);
      }
    }
    fleet.routeMetrics().count(offer.backend(), result.outcome());
    if (result.outcome() != BackendStatus.OK) {
      failed.put(offer.backend(), result);
    }
    if (result.outcome().isPassing()) {
      fleet.doubt(offer.backend());
    }
    return result;
  }

  private void checkWanted() {
    if (abandoned.isDone()) {
      throw new CancellationException("no client waits for the search");
    }
  }

  private static void passOnRefusal(List<Result> results) {
    for (Result result : results) {
      if (result.outcome() == BackendStatus.REFUSED) {
        throw new HttpException(HttpResponseStatus.valueOf(result.status()), result.cause());
      }
    }
  }

  private CompletableFuture<Answer> retry() {
    fleet.routeMetrics().countRetry();
    return run();
  }

  /**
   * Waits for news of the backends. The patience counts from the start of the trouble, so a long
   * outage is refused at once and does not fill the queue.
   */
  private CompletableFuture<Answer> runLater(long troubleSince, Supplier<HttpException> refusal) {
    long now = System.nanoTime();
    waitingSince = Objects.requireNonNullElse(waitingSince, now);
    if (Math.max(now - troubleSince, now - waitingSince) >= fleet.options().patience().toNanos()) {
      throw refusal.get();
    }
    failed.values().removeIf(result -> result.outcome().isPassing());
    Executor later =
        CompletableFuture.delayedExecutor(PAUSE.toNanos(), TimeUnit.NANOSECONDS, workers);
    return CompletableFuture.completedFuture(this).thenComposeAsync(RoutedSearch::run, later);
  }

  /** For when every replica of some shard has failed this search. */
  private HttpException refusal(Route usable) {
    String cause =
        failed.entrySet().stream()
            .map(failure -> failure.getKey() + ": " + failure.getValue().cause())
            .collect(Collectors.joining("; ", Routing.Outage.causeOf(usable) + " (", ")"));
    return failed.values().stream().anyMatch(result -> result.outcome() == BackendStatus.OVERLOADED)
        ? HttpException.overloaded(cause)
        : HttpException.unavailable(cause);
  }
}

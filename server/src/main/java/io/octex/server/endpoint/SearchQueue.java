package io.octex.server.endpoint;

import io.octex.runtime.Answer;
import io.octex.server.http.Call;
import io.octex.server.http.HttpException;
import io.octex.wire.AnswerPart;
import io.octex.wire.SearchRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The searches of a server or a router. A small request joins one that already waits and has its
 * settings. So a lone request starts at once, batches grow with the load, and a request that waits
 * holds no thread.
 *
 * <p>Batches wait in <em>lanes</em>: one for each kind of settings, and one for all large requests.
 * Only so many of a lane run at once, so one kind of load cannot take every worker. Safe for many
 * threads.
 */
public final class SearchQueue {
  /** Larger requests fill the engine's batches by themselves. */
  private static final int MOST_QUERIES_TO_JOIN = 64;

  /**
   * In a batch each query has its own copy of a list, so longer ones would cost more than alone.
   */
  private static final int MOST_LISTED_TO_JOIN = 1024;

  private static final int MOST_QUERIES = 512;
  private static final int MOST_HITS = 1 << 16;
  private static final int MOST_BYTES = 1 << 20;
  private static final Object LARGE = new Object();

  /** Answers the queries of several requests, in their order. It is called on a worker. */
  public interface Runner {
    /**
     * Starts the search.
     *
     * @param abandoned completes once none of the calls wants its answer
     */
    CompletableFuture<Answer> run(
        SearchRequest all, List<Call> calls, CompletableFuture<Void> abandoned);
  }

  private record Waiting(
      SearchRequest request, Call call, CompletableFuture<AnswerPart> answered) {}

  /** The requests of one search. */
  private static final class Batch {
    final List<Waiting> members = new ArrayList<>();
    int queries;
    long hits;
    long bytes;

    /** Adds a request if it is the first, or if there is room. */
    boolean add(Waiting waiting) {
      int moreQueries = queries + waiting.request().queries();
      long moreHits = hits + waiting.request().hits();
      long moreBytes = bytes + waiting.call().body().remaining();
      if (!members.isEmpty()
          && (moreQueries > MOST_QUERIES || moreHits > MOST_HITS || moreBytes > MOST_BYTES)) {
        return false;
      }
      queries = moreQueries;
      hits = moreHits;
      bytes = moreBytes;
      return members.add(waiting);
    }
  }

  private static final class Lane {
    final Deque<Batch> waiting = new ArrayDeque<>();

    /** The batches that run, and the workers that are about to take one. */
    int turns;
  }

  private final Executor workers;
  private final int smallAtOnce;
  private final int largeAtOnce;
  private final Runner runner;
  private final Map<Object, Lane> lanes = new HashMap<>();

  /** Takes how many batches may run at once in a lane of small requests, and in the large one. */
  public SearchQueue(Executor workers, int smallAtOnce, int largeAtOnce, Runner runner) {
    this.workers = workers;
    this.smallAtOnce = smallAtOnce;
    this.largeAtOnce = largeAtOnce;
    this.runner = runner;
  }

  /**
   * The result fails as soon as the call is abandoned.
   *
   * @param kind equal for requests that can be answered together; null for one that cannot
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The listener cannot fail.
  public CompletableFuture<AnswerPart> submit(
      SearchRequest request, Call call, @Nullable Object kind) {
    Waiting waiting = new Waiting(request, call, new CompletableFuture<>());
    Object key = kind != null && isSmall(request) ? kind : LARGE;
    boolean starts = enter(key, waiting);
    call.abandoned()
        .thenAccept(
            cause -> {
              leave(key, waiting);
              waiting.answered().completeExceptionally(cause);
            });
    if (starts) {
      workers.execute(() -> takeTurn(key));
    }
    return waiting.answered();
  }

  /** A request with no queries never reaches the index's checks of its parameters, unless alone. */
  private static boolean isSmall(SearchRequest request) {
    return request.queries() > 0
        && request.queries() <= MOST_QUERIES_TO_JOIN
        && request.listedValues() <= MOST_LISTED_TO_JOIN;
  }

  /** Returns whether the lane needs another worker. */
  private synchronized boolean enter(Object key, Waiting waiting) {
    Lane lane = lanes.computeIfAbsent(key, each -> new Lane());
    boolean large = key.equals(LARGE);
    if (!large && !lane.waiting.isEmpty() && lane.waiting.getLast().add(waiting)) {
      return false;
    }
    lane.waiting.add(new Batch());
    lane.waiting.getLast().add(waiting);
    boolean starts = lane.turns < (large ? largeAtOnce : smallAtOnce);
    lane.turns += starts ? 1 : 0;
    return starts;
  }

  private synchronized void leave(Object key, Waiting waiting) {
    Lane lane = lanes.get(key);
    if (lane != null) {
      lane.waiting.removeIf(
          batch -> batch.members.removeIf(waiting::equals) && batch.members.isEmpty());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the batch's requests.
  private void takeTurn(Object key) {
    Batch batch = next(key);
    if (batch != null) {
      run(batch.members).thenRunAsync(() -> takeTurn(key), workers);
    }
  }

  /** Ends the turn if nothing waits. */
  private synchronized @Nullable Batch next(Object key) {
    Lane lane = Objects.requireNonNull(lanes.get(key));
    Batch batch = lane.waiting.poll();
    if (batch == null && --lane.turns == 0) {
      lanes.remove(key);
    }
    return batch;
  }

  /**
   * The index refuses a whole call for one bad query. Halving finds it in a few calls, so that it
   * fails only its own request, with a message that counts that request's queries.
   */
  private CompletableFuture<Void> run(List<Waiting> members) {
    return CompletableFuture.completedFuture(members)
        .thenCompose(this::search)
        .thenAccept(answer -> share(answer, members))
        .exceptionallyCompose(
            failure -> {
              if (members.size() > 1 && isRefusal(failure.getCause())) {
                int half = members.size() / 2;
                return run(members.subList(0, half))
                    .thenCompose(done -> run(members.subList(half, members.size())));
              }
              members.forEach(member -> member.answered().completeExceptionally(failure));
              return CompletableFuture.completedFuture(null);
            });
  }

  private CompletableFuture<Answer> search(List<Waiting> members) {
    List<Call> calls = members.stream().map(Waiting::call).toList();
    return runner.run(
        SearchRequest.concat(members.stream().map(Waiting::request).toList()),
        calls,
        CompletableFuture.allOf(
            calls.stream().map(Call::abandoned).toArray(CompletableFuture<?>[]::new)));
  }

  private static void share(Answer answer, List<Waiting> members) {
    int first = 0;
    for (Waiting member : members) {
      int end = first + member.request().queries();
      member.answered().complete(new AnswerPart(answer, first, end));
      first = end;
    }
  }

  private static boolean isRefusal(@Nullable Throwable failure) {
    return failure instanceof IllegalArgumentException
        || (failure instanceof HttpException refusal && refusal.isRefusal());
  }
}

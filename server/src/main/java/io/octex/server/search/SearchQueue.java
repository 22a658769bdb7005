package io.octex.server.search;

import io.octex.runtime.Answer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Runs searches on a few workers, in their order of arrival. A small request joins one that already
 * waits and has its settings. So a lone request starts at once, batches grow with the load, and a
 * request that waits holds no thread. Safe for many threads.
 */
public final class SearchQueue {
  /** Enough to keep a GPU busy while others prepare their batches. */
  public static final int WORKERS = 8;

  /** Larger requests fill the engine's batches by themselves. */
  private static final int MOST_QUERIES_TO_JOIN = 64;

  private static final int MOST_QUERIES = 512;
  private static final int MOST_HITS = 1 << 16;

  private record Waiting(SearchRequest request, CompletableFuture<AnswerPart> answered) {}

  /** The requests of one call to the index. */
  private static final class Batch {
    final List<Waiting> members = new ArrayList<>();
    int queries;
    long hits;

    boolean hasRoomFor(SearchRequest request) {
      return queries + request.queries() <= MOST_QUERIES && hits + request.hits() <= MOST_HITS;
    }

    void add(Waiting waiting) {
      members.add(waiting);
      queries += waiting.request().queries();
      hits += waiting.request().hits();
    }
  }

  private final Executor workers;
  private final Function<SearchRequest, Answer> search;

  /** The batches that no worker has taken yet, and that may have room. */
  private final Map<Settings, Batch> open = new HashMap<>();

  public SearchQueue(Executor workers, Function<SearchRequest, Answer> search) {
    this.workers = workers;
    this.search = search;
  }

  /** A worker completes the result. */
  public CompletableFuture<AnswerPart> submit(SearchRequest request) {
    Waiting waiting = new Waiting(request, new CompletableFuture<>());
    // A request with no queries never reaches the index's checks of its parameters, unless alone.
    if (request.queries() == 0 || request.queries() > MOST_QUERIES_TO_JOIN) {
      workers.execute(() -> run(List.of(waiting)));
    } else {
      join(waiting);
    }
    return waiting.answered();
  }

  private void join(Waiting waiting) {
    Settings settings = waiting.request().settings();
    Batch batch;
    synchronized (this) {
      Batch known = open.get(settings);
      if (known != null && known.hasRoomFor(waiting.request())) {
        known.add(waiting);
        return;
      }
      batch = new Batch();
      batch.add(waiting);
      open.put(settings, batch);
    }
    try {
      workers.execute(() -> run(close(settings, batch)));
    } catch (RuntimeException | Error e) {
      fail(close(settings, batch), e);
    }
  }

  private synchronized List<Waiting> close(Settings settings, Batch batch) {
    open.remove(settings, batch);
    return batch.members;
  }

  /**
   * The index refuses a whole call for one bad query. Halving finds it in a few calls, so that it
   * fails only its own request, with a message that counts that request's queries.
   */
  private void run(List<Waiting> members) {
    Answer answer;
    try {
      answer = search.apply(SearchRequest.concat(members.stream().map(Waiting::request).toList()));
    } catch (RuntimeException | Error e) {
      if (e instanceof IllegalArgumentException && members.size() > 1) {
        run(members.subList(0, members.size() / 2));
        run(members.subList(members.size() / 2, members.size()));
      } else {
        fail(members, e);
      }
      return;
    }
    int first = 0;
    for (Waiting member : members) {
      int end = first + member.request().queries();
      member.answered().complete(new AnswerPart(answer, first, end));
      first = end;
    }
  }

  private static void fail(List<Waiting> members, Throwable failure) {
    members.forEach(member -> member.answered().completeExceptionally(failure));
  }
}

package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.runtime.Answer;
import io.octex.server.http.Endpoint;
import io.octex.server.http.HttpException;
import io.octex.server.http.MemoryBudget;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Searches. Each request gets a worker thread and waits in the index, where it joins others in a
 * batch.
 */
public final class SearchEndpoint implements Endpoint {
  /** An answer is on the heap, and once more outside it while it is sent. */
  private static final long LARGEST_ANSWER =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 2);

  private final ServerState state;
  private final ServerLimits limits;
  private final Executor workers;
  private final FilterCache filters = new FilterCache();

  public SearchEndpoint(ServerState state, ServerLimits limits, Executor workers) {
    this.state = state;
    this.limits = limits;
    this.workers = workers;
  }

  @Override
  public String path() {
    return "/search";
  }

  @Override
  public boolean takesBody() {
    return true;
  }

  @Override
  public void admit(HttpRequest request) {
    if (request.uri().contains("?")) {
      throw HttpException.badRequest(
          "a search takes no parameters in its URL; put them in the body");
    }
    String type = request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").split(";", 2)[0];
    String encoding = request.headers().get(HttpHeaderNames.CONTENT_ENCODING, "identity");
    if (!HttpHeaderValues.APPLICATION_JSON.contentEqualsIgnoreCase(type.strip())
        || !encoding.equals("identity")) {
      throw new HttpException(
          HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE,
          "the body must be uncompressed JSON, with Content-Type: application/json");
    }
    state.refuseFrom(ServerState.Phase.DRAINING);
    state.loaded();
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(byte[] body, MemoryBudget.Share memory) {
    state.enterQueue();
    try {
      return CompletableFuture.supplyAsync(() -> search(body, memory), workers);
    } catch (RuntimeException | OutOfMemoryError e) {
      state.leaveQueue();
      throw e;
    }
  }

  private FullHttpResponse search(byte[] body, MemoryBudget.Share memory) {
    try {
      SearchRequest request = SearchRequest.parse(body, limits.hits());
      memory.addHits(request.hits());
      Answer answer = state.loaded().search().apply(request.vectors(), request.options(filters));
      long bytes = SearchResponse.mostBytes(answer);
      if (bytes > LARGEST_ANSWER) {
        throw HttpException.tooLarge(
            "the answer would be above " + LARGEST_ANSWER + " bytes; ask for fewer hits at a time");
      }
      memory.addBytes(Math.max(0, bytes - request.hits() * MemoryBudget.HIT_BYTES));
      state.metrics().countQueries(answer.hits().queries());
      return SearchResponse.of(answer, request.stringIds(), (int) bytes);
    } finally {
      state.leaveQueue();
    }
  }
}

package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.runtime.Answer;
import io.octex.runtime.SearchOptions;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.HttpException;
import io.octex.server.http.MemoryBudget;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.search.FilterCache;
import io.octex.server.search.SearchQueue;
import io.octex.server.search.SearchRequest;
import io.octex.server.state.ServedIndex;
import io.octex.server.state.ServerState;
import io.octex.server.wire.SearchFields;
import io.octex.server.wire.WireFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Searches. The I/O threads read small requests and write small answers, so that workers spend
 * their time on batches. Large ones are left to the workers, so that they hold up no other
 * connection.
 */
public final class SearchEndpoint implements Endpoint {
  private static final int SMALL_BODY_BYTES = 32 << 10;
  private static final int SMALL_ANSWER_HITS = 256;
  private static final Executor SAME_THREAD = Runnable::run;

  /**
   * Selected values are gathered before the memory budget can count them. So the workers together
   * may hold an eighth of the heap in them.
   */
  private static final long MOST_COLUMN_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / (8L * SearchQueue.WORKERS));

  private final ServerState state;
  private final ServerLimits limits;
  private final Executor workers;
  private final SearchQueue queue;
  private final FilterCache filters = new FilterCache();

  public SearchEndpoint(ServerState state, ServerLimits limits, Executor workers) {
    this.state = state;
    this.limits = limits;
    this.workers = workers;
    queue = new SearchQueue(workers, this::search);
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
    WireFormat unused = WireFormat.ofBody(request.headers());
    state.refuseFrom(ServerState.Phase.DRAINING);
    state.loaded();
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    WireFormat format = WireFormat.ofBody(call.headers());
    Executor reader = call.body().remaining() <= SMALL_BODY_BYTES ? SAME_THREAD : workers;
    state.enterQueue();
    return CompletableFuture.completedFuture(call.body())
        .thenComposeAsync(body -> answer(call, format.read(body, limits.hits())), reader)
        .whenComplete((response, failure) -> state.leaveQueue());
  }

  private CompletableFuture<FullHttpResponse> answer(Call call, SearchFields fields) {
    SearchRequest request = fields.check(filters);
    long reserved = request.hits() * MemoryBudget.HIT_BYTES;
    call.memory().addBytes(reserved);
    ResponseBody body = new ResponseBody(call.memory(), reserved);
    WireFormat format = WireFormat.ofBody(call.headers()).answeredIn(call.headers());
    boolean stringIds = fields.stringIds();
    boolean small = request.hits() <= SMALL_ANSWER_HITS && request.settings().select().isEmpty();
    return queue
        .submit(request)
        .thenApplyAsync(
            part -> {
              format.write(part, stringIds, body);
              state.metrics().countQueries(part.queries());
              return Responses.of(HttpResponseStatus.OK, format.mediaType(), body.contents());
            },
            small ? call.io() : SAME_THREAD);
  }

  private Answer search(SearchRequest request) {
    ServedIndex index = state.loaded();
    SearchOptions options = request.options().withMaxColumnBytes(MOST_COLUMN_BYTES);
    return request.settings().byIds()
        ? index.searchByIds().apply(request.ids(), options)
        : index.search().apply(request.vectors().toArray(float[][]::new), options);
  }
}

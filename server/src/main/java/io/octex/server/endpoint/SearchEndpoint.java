package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.Answer;
import io.octex.runtime.SearchOptions;
import io.octex.server.http.Call;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.Responses;
import io.octex.server.http.RouterProtocol;
import io.octex.server.http.ServerLimits;
import io.octex.server.http.WireFormat;
import io.octex.server.state.ServedIndex;
import io.octex.server.state.ServerState;
import io.octex.wire.AnswerPart;
import io.octex.wire.ArrowAnswer;
import io.octex.wire.FilterCache;
import io.octex.wire.SearchFields;
import io.octex.wire.SearchRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Searches the server's index, for a client or for a router. */
public final class SearchEndpoint extends AbstractSearchEndpoint {
  /** Enough to keep a GPU busy while others prepare their batches. */
  private static final int AT_ONCE = 8;

  /** So many that two kinds of heavy load leave some for all others. */
  public static final int WORKERS = 3 * AT_ONCE;

  /**
   * Selected values are gathered before the memory budget can count them. So the workers of
   * searches and reads together may hold just under half of the heap in them.
   */
  static final long MOST_COLUMN_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / (8L * AT_ONCE));

  private final ServerState state;
  private final ServerLimits limits;
  private final SearchQueue queue;
  private final FilterCache filters = new FilterCache();

  public SearchEndpoint(ServerState state, ServerLimits limits, Executor workers) {
    super(state, workers);
    this.state = state;
    this.limits = limits;
    queue =
        new SearchQueue(
            workers,
            AT_ONCE,
            AT_ONCE,
            (request, calls, abandoned) ->
                CompletableFuture.completedFuture(run(request, abandoned)));
  }

  @Override
  public void admit(HttpRequest request) {
    super.admit(request);
    state.loaded();
  }

  /** A search by ids takes the memory of their vectors whether or not they come in its body. */
  @Override
  public long bytesBeyondLimit(HttpRequest request) {
    int bytes = RouterProtocol.vectorBytes(request.headers());
    if (bytes == 0) {
      return 0;
    }
    int dimension = state.loaded().status().get().version().dimension();
    return Math.min(bytes, (long) limits.hits() * dimension * Float.BYTES);
  }

  @Override
  CompletableFuture<FullHttpResponse> search(Call call) {
    ByteBuffer sent = call.body();
    int vectorBytes = RouterProtocol.vectorBytes(call.headers());
    InvalidInputException.check(vectorBytes <= sent.remaining(), "the body ends too soon");
    List<SearchFields> parts =
        RouterProtocol.parts(
                call.headers(), sent.slice(vectorBytes, sent.remaining() - vectorBytes))
            .stream()
            .map(part -> read(call, part, limits))
            .toList();
    SearchRequest asked =
        SearchRequest.concat(parts.stream().map(part -> part.check(filters)).toList());
    int queries = call.headers().getInt(RouterProtocol.QUERIES_HEADER, asked.queries());
    parts.get(0).checkHits(Math.max(asked.hits(), (long) queries * asked.common().options().k()));
    String routed = call.headers().get(RouterProtocol.STATE_HEADER);
    SearchRequest request =
        routed == null
            ? asked
            : asked.routed(
                routed,
                vectorBytes == 0
                    ? asked.vectors()
                    : RouterProtocol.readVectors(sent.slice(0, vectorBytes), queries));
    ResponseBody body = reserve(call, request);
    boolean stringIds = parts.get(0).stringIds();

    return queue
        .submit(request, call, request.common())
        .thenApplyAsync(
            part -> routed == null ? respond(call, part, stringIds, body) : forRouter(part, body),
            writer(call, request));
  }

  private FullHttpResponse forRouter(AnswerPart part, ResponseBody body) {
    try (ArrowAnswer answer = ArrowAnswer.forRouter(part)) {
      answer.writeTo(body);
    }
    state.metrics().countQueries(part.queries());
    return Responses.of(HttpResponseStatus.OK, WireFormat.ARROW.mediaType(), body.contents());
  }

  private Answer run(SearchRequest request, CompletableFuture<Void> abandoned) {
    ServedIndex index = state.loaded();
    SearchOptions options =
        request.options().withMaxColumnBytes(MOST_COLUMN_BYTES).withCancellation(abandoned::isDone);
    if (request.common().byIds()) {
      return index.searchByIds().apply(request.ids(), options);
    }
    float[][] queries = request.vectors().toArray(float[][]::new);
    String routed = request.common().state();
    return routed == null
        ? index.search().apply(queries, options)
        : index.states().search(routed, queries, options).orElseThrow(RouterProtocol::stateIsGone);
  }
}

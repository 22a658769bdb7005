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
import io.octex.server.http.ServerLimits;
import io.octex.server.search.AnswerPart;
import io.octex.server.search.FilterCache;
import io.octex.server.search.SearchQueue;
import io.octex.server.search.SearchRequest;
import io.octex.server.state.ServedIndex;
import io.octex.server.state.ServerState;
import io.octex.server.wire.ArrowAnswer;
import io.octex.server.wire.RouterProtocol;
import io.octex.server.wire.SearchFields;
import io.octex.server.wire.WireFormat;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Searches the server's index, for a client or for a router. The I/O threads write small answers,
 * so that workers spend their time on batches.
 */
public final class SearchEndpoint extends AbstractSearchEndpoint {
  private static final int SMALL_ANSWER_HITS = 256;

  /**
   * Selected values are gathered before the memory budget can count them. So the workers together
   * may hold an eighth of the heap in them.
   */
  private static final long MOST_COLUMN_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / (8L * SearchQueue.WORKERS));

  private final ServerState state;
  private final ServerLimits limits;
  private final SearchQueue queue;
  private final FilterCache filters = new FilterCache();

  public SearchEndpoint(ServerState state, ServerLimits limits, Executor workers) {
    super(state, workers);
    this.state = state;
    this.limits = limits;
    queue = new SearchQueue(workers, this::run);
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
    SearchFields fields =
        WireFormat.ofBody(call.headers())
            .read(sent.slice(vectorBytes, sent.remaining() - vectorBytes), limits.hits());
    SearchRequest asked = fields.check(filters);
    String routed = call.headers().get(RouterProtocol.STATE_HEADER);
    SearchRequest request =
        routed == null
            ? asked
            : asked.routed(
                routed,
                vectorBytes == 0
                    ? asked.vectors()
                    : RouterProtocol.readVectors(sent.slice(0, vectorBytes), asked.queries()));
    ResponseBody body = reserve(call, request);
    boolean stringIds = fields.stringIds();
    boolean small = request.hits() <= SMALL_ANSWER_HITS && request.settings().select().isEmpty();
    return queue
        .submit(request)
        .thenApplyAsync(
            part -> routed == null ? respond(call, part, stringIds, body) : forRouter(part, body),
            small ? call.io() : SAME_THREAD);
  }

  private FullHttpResponse forRouter(AnswerPart part, ResponseBody body) {
    try (ArrowAnswer answer = ArrowAnswer.forRouter(part)) {
      answer.writeTo(body);
    }
    state.metrics().countQueries(part.queries());
    return Responses.of(HttpResponseStatus.OK, WireFormat.ARROW.mediaType(), body.contents());
  }

  private Answer run(SearchRequest request) {
    ServedIndex index = state.loaded();
    SearchOptions options = request.options().withMaxColumnBytes(MOST_COLUMN_BYTES);
    if (request.settings().byIds()) {
      return index.searchByIds().apply(request.ids(), options);
    }
    float[][] queries = request.vectors().toArray(float[][]::new);
    String routed = request.settings().state();
    return routed == null
        ? index.search().apply(queries, options)
        : index.states().search(routed, queries, options).orElseThrow(RouterProtocol::stateIsGone);
  }
}

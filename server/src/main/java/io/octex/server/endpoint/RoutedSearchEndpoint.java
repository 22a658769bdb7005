package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.ServerLimits;
import io.octex.server.route.Fleet;
import io.octex.server.route.RoutedSearch;
import io.octex.server.search.AnswerPart;
import io.octex.server.search.FilterCache;
import io.octex.server.search.SearchRequest;
import io.octex.server.state.ServiceState;
import io.octex.server.wire.SearchFields;
import io.octex.server.wire.WireFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A router's searches. It refuses a malformed one itself, as a server would. */
public final class RoutedSearchEndpoint extends AbstractSearchEndpoint {
  private final Fleet fleet;
  private final ServerLimits limits;
  private final Executor workers;
  private final FilterCache filters = new FilterCache();

  public RoutedSearchEndpoint(
      ServiceState state, Fleet fleet, ServerLimits limits, Executor workers) {
    super(state, workers);
    this.fleet = fleet;
    this.limits = limits;
    this.workers = workers;
  }

  @Override
  CompletableFuture<FullHttpResponse> search(Call call) {
    SearchFields fields = WireFormat.ofBody(call.headers()).read(call.body(), limits.hits());
    SearchRequest request = fields.check(filters);
    ResponseBody body = reserve(call, request);
    boolean stringIds = fields.stringIds();
    return new RoutedSearch(fleet, call, request, workers)
        .run()
        .thenApply(answer -> respond(call, AnswerPart.whole(answer), stringIds, body));
  }
}

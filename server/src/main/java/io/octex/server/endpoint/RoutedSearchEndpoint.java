package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.ServerLimits;
import io.octex.server.http.WireFormat;
import io.octex.server.route.Fleet;
import io.octex.server.route.RoutedSearch;
import io.octex.wire.FilterCache;
import io.octex.wire.SearchFields;
import io.octex.wire.SearchRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A router's searches. It refuses a malformed one itself, as a server would. */
public final class RoutedSearchEndpoint extends AbstractSearchEndpoint {
  /** The fewer batches are under way, the larger they grow. Two for each backend keep it busy. */
  private static final int BATCHES_PER_BACKEND = 2;

  private final SearchQueue queue;
  private final ServerLimits limits;
  private final FilterCache filters = new FilterCache();

  public RoutedSearchEndpoint(Fleet fleet, ServerLimits limits, Executor workers) {
    super(fleet, workers);
    this.limits = limits;
    queue =
        new SearchQueue(
            workers,
            BATCHES_PER_BACKEND * fleet.options().backends().size(),
            Integer.MAX_VALUE,
            (request, calls, abandoned) ->
                new RoutedSearch(fleet, calls, request, abandoned, workers).run());
  }

  @Override
  CompletableFuture<FullHttpResponse> search(Call call) {
    SearchFields fields = read(call, call.body(), limits);
    SearchRequest request = fields.check(filters);
    ResponseBody body = reserve(call, request);
    boolean stringIds = fields.stringIds();
    SearchRequest.Common common = request.common();
    Object kind = common.byIds() ? null : List.of(common, WireFormat.ofBody(call.headers()));
    return queue
        .submit(request, call, kind)
        .thenApplyAsync(part -> respond(call, part, stringIds, body), writer(call, request));
  }
}

package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.server.http.Call;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import io.octex.server.state.ServiceState;
import io.octex.server.wire.RouterProtocol;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Gives a router the vectors of a search by ids, each of which only one shard group has. */
public final class VectorsEndpoint implements BackendEndpoint {
  private final ServerState state;
  private final ServerLimits limits;
  private final Executor workers;

  public VectorsEndpoint(ServerState state, ServerLimits limits, Executor workers) {
    this.state = state;
    this.limits = limits;
    this.workers = workers;
  }

  @Override
  public String path() {
    return RouterProtocol.VECTORS;
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    state.refuseFrom(ServiceState.Phase.DRAINING);
    return state.inQueue(workers, () -> CompletableFuture.completedFuture(find(call)));
  }

  private FullHttpResponse find(Call call) {
    List<String> ids = AbstractSearchEndpoint.read(call, call.body(), limits).ids();
    ResponseBody body = new ResponseBody(call.memory(), 0);
    RouterProtocol.writeFound(
        state
            .loaded()
            .states()
            .vectorsOf(call.headers().get(RouterProtocol.STATE_HEADER, ""), ids)
            .orElseThrow(RouterProtocol::stateIsGone),
        body);
    return Responses.of(HttpResponseStatus.OK, "application/octet-stream", body.contents());
  }
}

package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.runtime.States;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Endpoint.Kind;
import io.octex.server.http.ResponseBody;
import io.octex.server.http.Responses;
import io.octex.server.http.RouterProtocol;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import io.octex.server.state.ServiceState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The paths of the {@link RouterProtocol}, which only routers ask. */
public record BackendEndpoints(ServerState state, ServerLimits limits, Executor workers) {
  /** Outlasts the restart of a router, so that the next one finds the state still held. */
  private static final Duration HOLD = Duration.ofSeconds(30);

  public List<Endpoint> all() {
    return List.of(
        Endpoint.of(RouterProtocol.STATES, Kind.FOR_ROUTERS, this::states),
        new Endpoint.Plain(RouterProtocol.REFRESH, Kind.FOR_ROUTERS, call -> refresh()),
        new Endpoint.Plain(RouterProtocol.VECTORS, Kind.FOR_ROUTERS, this::vectors));
  }

  /** A router's poll. It fails when the server is not ready, which takes it out of the rotation. */
  private FullHttpResponse states(Call call) {
    state.refuseFrom(ServiceState.Phase.LEAVING);
    state.requireReady();
    States index = state.loaded().states();
    List<States.State> states =
        index.hold(call.headers().get(RouterProtocol.BUILD_HEADER, ""), stateOf(call), HOLD);
    return Responses.json(
        json -> {
          json.writeStringField("index", index.location());
          json.writeObjectFieldStart("states");
          for (States.State each : states) {
            json.writeObjectFieldStart(each.name());
            StatusEndpoints.describe(each.status(), limits, json);
            json.writeEndObject();
          }
          json.writeEndObject();
        });
  }

  private CompletableFuture<FullHttpResponse> refresh() {
    return state.loaded().states().refreshChanges().thenApply(done -> Responses.json(json -> {}));
  }

  /** The vectors of a search by ids, each of which only one shard group has. */
  private CompletableFuture<FullHttpResponse> vectors(Call call) {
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
            .vectorsOf(stateOf(call), ids)
            .orElseThrow(RouterProtocol::stateIsGone),
        body);
    return Responses.of(HttpResponseStatus.OK, "application/octet-stream", body.contents());
  }

  private static String stateOf(Call call) {
    return call.headers().get(RouterProtocol.STATE_HEADER, "");
  }
}

package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.state.Health;
import io.octex.server.state.ServerState;
import java.util.concurrent.CompletableFuture;

/** The readiness probe: whether a load balancer should send searches here. */
public final class ReadyEndpoint implements Endpoint {
  private final ServerState state;

  public ReadyEndpoint(ServerState state) {
    this.state = state;
  }

  @Override
  public String path() {
    return "/ready";
  }

  @Override
  public boolean needsToken() {
    return false;
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    state.refuseFrom(ServerState.Phase.LEAVING);
    state.loaded();
    state.requireEngine(Health::isReady);
    return CompletableFuture.completedFuture(
        Responses.json(json -> json.writeStringField("status", "ready")));
  }
}

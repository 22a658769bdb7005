package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.state.ServiceState;
import java.util.concurrent.CompletableFuture;

/** The readiness probe: whether a load balancer should send searches here. */
public final class ReadyEndpoint implements Endpoint {
  private final ServiceState state;

  public ReadyEndpoint(ServiceState state) {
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
    state.refuseFrom(ServiceState.Phase.LEAVING);
    state.requireReady();
    return CompletableFuture.completedFuture(
        Responses.json(json -> json.writeStringField("status", "ready")));
  }
}

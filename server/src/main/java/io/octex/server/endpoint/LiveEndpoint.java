package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.state.ServiceState;
import java.util.concurrent.CompletableFuture;

/** The liveness probe. It fails only when the engine is beyond what waiting would cure. */
public final class LiveEndpoint implements Endpoint {
  private final ServiceState state;

  public LiveEndpoint(ServiceState state) {
    this.state = state;
  }

  @Override
  public String path() {
    return "/live";
  }

  @Override
  public boolean needsToken() {
    return false;
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    state.requireLive();
    return CompletableFuture.completedFuture(
        Responses.json(json -> json.writeStringField("status", "live")));
  }
}

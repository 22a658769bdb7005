package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.server.http.Call;
import io.octex.server.http.Responses;
import io.octex.server.state.ServerState;
import io.octex.server.wire.RouterProtocol;
import java.util.concurrent.CompletableFuture;

/** Lets a router have all its backends look for upserts and deletes at the same moment. */
public final class RefreshEndpoint implements BackendEndpoint {
  private final ServerState state;

  public RefreshEndpoint(ServerState state) {
    this.state = state;
  }

  @Override
  public String path() {
    return RouterProtocol.REFRESH;
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    return state.loaded().states().refreshChanges().thenApply(done -> Responses.json(json -> {}));
  }
}

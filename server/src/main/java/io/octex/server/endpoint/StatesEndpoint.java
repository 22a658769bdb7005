package io.octex.server.endpoint;

import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.runtime.States;
import io.octex.server.http.Call;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import io.octex.server.state.ServiceState;
import io.octex.server.wire.RouterProtocol;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A router's poll. It fails when the server is not ready, which takes it out of the rotation. */
public final class StatesEndpoint implements BackendEndpoint {
  /** Outlasts the restart of a router, so that the next one finds the state still held. */
  private static final Duration HOLD = Duration.ofSeconds(30);

  private final ServerState state;
  private final ServerLimits limits;

  public StatesEndpoint(ServerState state, ServerLimits limits) {
    this.state = state;
    this.limits = limits;
  }

  @Override
  public String path() {
    return RouterProtocol.STATES;
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    state.refuseFrom(ServiceState.Phase.LEAVING);
    state.requireReady();
    States index = state.loaded().states();
    List<States.State> states =
        index.hold(
            call.headers().get(RouterProtocol.BUILD_HEADER, ""),
            call.headers().get(RouterProtocol.STATE_HEADER, ""),
            HOLD);
    return CompletableFuture.completedFuture(
        Responses.json(
            json -> {
              json.writeStringField("index", index.location());
              json.writeObjectFieldStart("states");
              for (States.State each : states) {
                json.writeObjectFieldStart(each.name());
                VersionEndpoint.describe(each.status(), limits, json);
                json.writeEndObject();
              }
              json.writeEndObject();
            }));
  }
}

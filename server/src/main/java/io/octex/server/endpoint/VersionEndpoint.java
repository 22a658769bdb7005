package io.octex.server.endpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.runtime.Status;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.state.ServerState;
import io.octex.server.wire.JsonVersion;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Describes the version being served, what the audits have found, and the limits of a request. */
public final class VersionEndpoint implements Endpoint {
  private final ServerState state;
  private final ServerLimits limits;

  public VersionEndpoint(ServerState state, ServerLimits limits) {
    this.state = state;
    this.limits = limits;
  }

  @Override
  public String path() {
    return "/version";
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    Status status = state.loaded().status().get();
    return CompletableFuture.completedFuture(
        Responses.json(json -> describe(status, limits, json)));
  }

  static void describe(Status status, ServerLimits limits, JsonGenerator json) throws IOException {
    JsonVersion.write(json, status);
    json.writeObjectFieldStart("limits");
    json.writeNumberField("requestBytes", limits.requestBytes());
    json.writeNumberField("hits", limits.hits());
    json.writeEndObject();
  }
}

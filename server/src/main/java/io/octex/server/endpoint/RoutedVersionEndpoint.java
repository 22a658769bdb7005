package io.octex.server.endpoint;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.route.Fleet;
import io.octex.server.route.MergedVersion;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/** Describes the version that a router answers from, and its backends. */
public final class RoutedVersionEndpoint implements Endpoint {
  private final Fleet fleet;
  private final ServerLimits limits;

  public RoutedVersionEndpoint(Fleet fleet, ServerLimits limits) {
    this.fleet = fleet;
    this.limits = limits;
  }

  @Override
  public String path() {
    return "/version";
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    String version = MergedVersion.of(fleet, limits) + "\n";
    return CompletableFuture.completedFuture(
        Responses.of(
            HttpResponseStatus.OK,
            "application/json",
            Unpooled.copiedBuffer(version, StandardCharsets.UTF_8)));
  }
}

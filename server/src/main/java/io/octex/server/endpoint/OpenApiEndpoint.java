package io.octex.server.endpoint;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;

/** Describes the server's API, as OpenAPI 3.1. */
public final class OpenApiEndpoint implements Endpoint {
  private final byte[] description;

  public OpenApiEndpoint() throws IOException {
    try (InputStream resource = OpenApiEndpoint.class.getResourceAsStream("openapi.json")) {
      description = resource.readAllBytes();
    }
  }

  @Override
  public String path() {
    return "/openapi.json";
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    return CompletableFuture.completedFuture(
        Responses.of(
            HttpResponseStatus.OK, "application/json", Unpooled.wrappedBuffer(description)));
  }
}

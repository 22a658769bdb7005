package io.octex.server.endpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.runtime.Status;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Endpoint.Kind;
import io.octex.server.http.Responses;
import io.octex.server.http.ServerLimits;
import io.octex.server.route.Fleet;
import io.octex.server.route.MergedVersion;
import io.octex.server.state.ServerState;
import io.octex.server.state.ServiceState;
import io.octex.wire.JsonOutput;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The endpoints that describe a server or a router. */
public final class StatusEndpoints {
  private StatusEndpoints() {}

  /** The metrics, the probes, and the API as OpenAPI 3.1. */
  public static List<Endpoint> common(ServiceState state) throws IOException {
    byte[] openApi;
    try (InputStream resource = StatusEndpoints.class.getResourceAsStream("openapi.json")) {
      openApi = resource.readAllBytes();
    }
    return List.of(
        Endpoint.of("/metrics", Kind.READ, call -> metrics(state)),
        Endpoint.of("/live", Kind.PROBE, call -> live(state)),
        Endpoint.of("/ready", Kind.PROBE, call -> ready(state)),
        Endpoint.of("/openapi.json", Kind.READ, call -> json(openApi)));
  }

  /** The version being served, what the audits have found, and the limits of a request. */
  public static Endpoint version(ServerState state, ServerLimits limits) {
    return Endpoint.of(
        "/version",
        Kind.READ,
        call -> Responses.json(json -> describe(state.loaded().status().get(), limits, json)));
  }

  /** The version that a router answers from, and its backends. */
  public static Endpoint version(Fleet fleet, ServerLimits limits) {
    return Endpoint.of(
        "/version",
        Kind.READ,
        call -> json((MergedVersion.of(fleet, limits) + "\n").getBytes(StandardCharsets.UTF_8)));
  }

  static void describe(Status status, ServerLimits limits, JsonGenerator json) throws IOException {
    JsonOutput.writeVersion(json, status);
    json.writeObjectFieldStart("limits");
    json.writeNumberField("requestBytes", limits.requestBytes());
    json.writeNumberField("hits", limits.hits());
    json.writeEndObject();
  }

  /** It fails only when the engine is beyond what waiting would cure. */
  private static FullHttpResponse live(ServiceState state) {
    state.requireLive();
    return Responses.json(json -> json.writeStringField("status", "live"));
  }

  private static FullHttpResponse ready(ServiceState state) {
    state.refuseFrom(ServiceState.Phase.LEAVING);
    state.requireReady();
    return Responses.json(json -> json.writeStringField("status", "ready"));
  }

  private static FullHttpResponse metrics(ServiceState state) {
    ByteBuf text = Unpooled.buffer();
    try {
      PrometheusTextFormatWriter.create()
          .write(new ByteBufOutputStream(text), state.metrics().registry().scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Responses.of(HttpResponseStatus.OK, PrometheusTextFormatWriter.CONTENT_TYPE, text);
  }

  private static FullHttpResponse json(byte[] body) {
    return Responses.of(HttpResponseStatus.OK, "application/json", Unpooled.wrappedBuffer(body));
  }
}

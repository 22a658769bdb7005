package io.octex.server.endpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.FullHttpResponse;
import io.octex.runtime.Audit;
import io.octex.runtime.Status;
import io.octex.runtime.VersionInfo;
import io.octex.server.http.Endpoint;
import io.octex.server.http.MemoryBudget;
import io.octex.server.http.Responses;
import io.octex.server.state.ServerState;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Describes the version being served, and what the audits have found. */
public final class VersionEndpoint implements Endpoint {
  private final ServerState state;

  public VersionEndpoint(ServerState state) {
    this.state = state;
  }

  @Override
  public String path() {
    return "/version";
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(byte[] body, MemoryBudget.Share memory) {
    Status status = state.loaded().status().get();
    return CompletableFuture.completedFuture(Responses.json(json -> describe(status, json)));
  }

  private static void describe(Status status, JsonGenerator json) throws IOException {
    VersionInfo version = status.version();
    json.writeStringField("build", version.build());
    json.writeStringField("label", version.label());
    json.writeStringField("published", Objects.toString(status.published(), null));
    json.writeNumberField("rows", version.rows());
    json.writeNumberField("hiddenIds", status.hiddenIds());
    json.writeNumberField("dimension", version.dimension());
    json.writeStringField("metric", version.metric().toString());
    json.writeStringField("idType", version.idType().name().toLowerCase(Locale.ROOT));
    json.writeNumberField("targetRecall", version.targetRecall());
    SearchResponse.writeShards(json, status.shards());
    json.writeNumberField("allShards", version.shards());
    json.writeStringField("placement", status.placement());
    json.writeStringField("failure", status.failure());
    json.writeArrayFieldStart("audits");
    for (Audit audit : status.auditing().results()) {
      json.writeStartObject();
      json.writeNumberField("k", audit.k());
      json.writeNumberField("target", audit.target());
      json.writeNumberField("recall", audit.recall());
      json.writeNumberField("queries", audit.queries());
      json.writeNumberField("raise", audit.raise());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}

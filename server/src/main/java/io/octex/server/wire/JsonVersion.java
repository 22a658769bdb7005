package io.octex.server.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.octex.lattice.column.Column;
import io.octex.runtime.Audit;
import io.octex.runtime.Status;
import io.octex.runtime.VersionInfo;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;

/** The fields that describe the version being searched, and what the audits have found. */
public final class JsonVersion {
  private JsonVersion() {}

  public static void write(JsonGenerator json, Status status) throws IOException {
    VersionInfo version = status.version();
    json.writeStringField("build", version.build());
    json.writeStringField("label", version.label());
    json.writeStringField("published", Objects.toString(status.published(), null));
    json.writeNumberField("rows", version.rows());
    json.writeNumberField("hiddenIds", status.hiddenIds());
    writePending(json, status.pending());
    json.writeNumberField("dimension", version.dimension());
    json.writeStringField("metric", version.metric().toString());
    json.writeStringField("idType", version.idType().name().toLowerCase(Locale.ROOT));
    json.writeObjectFieldStart("columns");
    for (Column column : version.columns()) {
      json.writeStringField(column.name(), column.type().toString());
    }
    json.writeEndObject();
    json.writeNumberField("targetRecall", version.targetRecall());
    JsonAnswer.writeShards(json, status.shards());
    json.writeNumberField("allShards", version.shards());
    json.writeStringField("placement", status.placement());
    json.writeStringField("failure", status.failure());
    json.writeArrayFieldStart("audits");
    for (Audit audit : status.auditing().results()) {
      json.writeStartObject();
      json.writeNumberField("k", audit.k());
      json.writeNumberField("target", audit.target());
      json.writeBooleanField("filtered", audit.filtered());
      json.writeNumberField("recall", audit.recall());
      json.writeNumberField("queries", audit.queries());
      json.writeNumberField("raise", audit.raise());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writePending(JsonGenerator json, Status.Pending pending) throws IOException {
    json.writeObjectFieldStart("pending");
    json.writeStringField("place", pending.place());
    json.writeNumberField("rows", pending.rows());
    json.writeNumberField("deletes", pending.deletes());
    json.writeNumberField("leftBehind", pending.leftBehind());
    json.writeStringField("oldest", Objects.toString(pending.oldest(), null));
    json.writeNumberField("entries", pending.entries());
    json.writeEndObject();
  }
}

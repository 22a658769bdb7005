package io.octex.format.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.StoredFile;
import io.octex.format.json.JsonFiles;
import io.octex.format.json.ManifestJson;
import java.util.List;

/**
 * Makes a build the live version, until a commit with a higher sequence does so for another.
 *
 * @param rejected every build that was rolled back and not promoted since
 * @param time when it was written, by the writer's clock; for people only
 * @param note how it came about, such as the engine that built it; for people only
 */
public record Commit(
    int format,
    long sequence,
    String build,
    StoredFile manifest,
    List<String> rejected,
    String time,
    String note) {
  static Commit of(JsonNode json) {
    return new Commit(
        json.required("format").asInt(),
        json.required("sequence").asLong(),
        json.required("build").asText(),
        ManifestJson.file(json.required("manifest")),
        JsonFiles.list(json, "rejected", JsonNode::asText),
        json.required("time").asText(),
        json.required("note").asText());
  }

  ObjectNode json() {
    ObjectNode json =
        JsonFiles.object().put("format", format).put("sequence", sequence).put("build", build);
    json.set("manifest", ManifestJson.write(manifest));
    rejected.forEach(json.putArray("rejected")::add);
    return json.put("time", time).put("note", note);
  }
}

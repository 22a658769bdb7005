package io.octex.format.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.StoredFile;
import io.octex.format.json.JsonFiles;
import io.octex.format.json.ManifestJson;
import java.util.List;
import java.util.Optional;

/**
 * Makes a build the live version, until a commit with a higher sequence does so for another.
 *
 * @param rejected every build that was rolled back and not promoted since
 * @param follows the sequence of the last commit that its writer saw
 * @param settlement the name of the file in the build's folder that says which upserts are settled
 * @param time when it was written, by the writer's clock; for people only
 * @param note how it came about, such as the engine that built it; for people only
 */
public record Commit(
    int format,
    long sequence,
    String build,
    StoredFile manifest,
    List<String> rejected,
    long follows,
    Optional<String> settlement,
    String time,
    String note) {
  static Commit of(JsonNode json) {
    return new Commit(
        json.required("format").asInt(),
        json.required("sequence").asLong(),
        json.required("build").asText(),
        ManifestJson.file(json.required("manifest")),
        JsonFiles.list(json, "rejected", JsonNode::asText),
        json.path("follows").asLong(Long.MAX_VALUE),
        Optional.ofNullable(json.get("settlement")).map(Commit::settlementName),
        json.required("time").asText(),
        json.required("note").asText());
  }

  ObjectNode json() {
    ObjectNode json =
        JsonFiles.object().put("format", format).put("sequence", sequence).put("build", build);
    json.set("manifest", ManifestJson.write(manifest));
    rejected.forEach(json.putArray("rejected")::add);
    settlement.ifPresent(name -> json.put("settlement", name));
    return json.put("follows", follows).put("time", time).put("note", note);
  }

  private static String settlementName(JsonNode json) {
    if (!NumberedFiles.NAME.matcher(json.asText()).matches()) {
      throw new IllegalArgumentException(json + " is not the name of a settlement");
    }
    return json.asText();
  }
}

package io.octex.format.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.json.JsonFiles;
import io.octex.format.json.ManifestJson;
import io.octex.lattice.data.IdType;
import java.util.Map;
import java.util.TreeMap;

/**
 * One upsert, or several that were merged. This is its JSON file, which is written last and removed
 * first.
 *
 * @param covers the sequences that it accounts for: those of its upserts, and any that were taken
 *     and never used
 * @param follows those that its writer saw, by which a reader knows that no entry is missing
 * @param batches the last batch of each writer that names itself
 * @param idType a type that holds all its ids
 * @param early whether its rows were for a model that was not live yet
 * @param keys a line for each change
 * @param rows the vectors and columns of the changes that have a row, in the same order
 */
public record Entry(
    String name,
    Sequences covers,
    Sequences follows,
    Map<String, LastBatch> batches,
    RowSchema shape,
    IdType idType,
    boolean early,
    StoredFile keys,
    StoredFile rows) {

  private static final int EARLY_FORMAT = 3;

  /**
   * A writer's last batch.
   *
   * @param ids a digest of them
   * @param run names the start of the stream that sent it; may be empty
   * @param sequence that of the first upsert under this number
   */
  public record LastBatch(long number, String ids, String run, long sequence) {
    LastBatch orLater(LastBatch other) {
      return other.number > number || (other.number == number && other.sequence < sequence)
          ? other
          : this;
    }
  }

  static Entry of(String name, JsonNode json) {
    Map<String, LastBatch> batches = new TreeMap<>();
    for (JsonNode batch : json.required("batches")) {
      batches.put(
          batch.required("writer").asText(),
          new LastBatch(
              batch.required("number").asLong(),
              batch.required("ids").asText(),
              batch.path("run").asText(),
              batch.path("sequence").asLong(Long.MAX_VALUE)));
    }
    return new Entry(
        name,
        Sequences.parse(json.required("covers").asText()),
        Sequences.parse(json.required("follows").asText()),
        batches,
        new RowSchema(
            json.required("label").asText(),
            json.required("dimension").asInt(),
            JsonFiles.list(json, "columns", ManifestJson::column)),
        IdType.valueOf(json.required("idType").asText()),
        json.path("early").asBoolean(),
        ManifestJson.file(json.required("keys")),
        ManifestJson.file(json.required("rows")));
  }

  /** A writer of format 2 would drop {@code early} in a merge, so it must refuse such an entry. */
  ObjectNode json() {
    ObjectNode json =
        JsonFiles.object()
            .put("format", early ? EARLY_FORMAT : Manifest.ADDED_FORMAT)
            .put("covers", covers.toString())
            .put("follows", follows.toString())
            .put("label", shape.label())
            .put("dimension", shape.dimension())
            .put("idType", idType.name())
            .put("early", early);
    json.putArray("columns").addAll(shape.columns().stream().map(ManifestJson::write).toList());
    ArrayNode lastBatches = json.putArray("batches");
    batches.forEach(
        (writer, last) ->
            lastBatches
                .addObject()
                .put("writer", writer)
                .put("number", last.number())
                .put("ids", last.ids())
                .put("run", last.run())
                .put("sequence", last.sequence()));
    json.set("keys", ManifestJson.write(keys));
    return json.set("rows", ManifestJson.write(rows));
  }

  public long bytes() {
    return keys.bytes() + rows.bytes();
  }
}

package io.octex.server.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.octex.files.hits.JsonHitsEncoder;
import io.octex.runtime.Answer;
import io.octex.server.search.AnswerPart;
import java.io.IOException;
import java.util.List;

/** The fields of an answer as JSON. */
final class JsonAnswer {
  private JsonAnswer() {}

  static void write(JsonGenerator json, AnswerPart part, boolean stringIds) throws IOException {
    Answer answer = part.answer();
    json.writeStringField("build", answer.build());
    json.writeStringField("label", answer.label());
    if (!answer.isComplete()) {
      writeShards(json, answer.shards());
      json.writeStringField("place", answer.place());
    }
    json.writeArrayFieldStart("results");
    for (int query = part.first(); query < part.end(); query++) {
      json.writeStartObject();
      JsonHitsEncoder.writeHits(json, answer.hits(), answer.columns(), query, stringIds);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void writeShards(JsonGenerator json, List<Integer> shards) throws IOException {
    json.writeFieldName("shards");
    json.writeArray(shards.stream().mapToInt(Integer::intValue).toArray(), 0, shards.size());
  }
}

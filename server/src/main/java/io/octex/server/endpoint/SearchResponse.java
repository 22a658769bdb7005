package io.octex.server.endpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.files.hits.JsonHitsEncoder;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Answer;
import io.octex.server.http.MemoryBudget;
import io.octex.server.http.Responses;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The body of a search's answer. */
final class SearchResponse {
  /** The names and brackets around an answer, and around one query's hits. */
  private static final int FRAME_BYTES = 64;

  private static final int RESULT_BYTES = 32;

  private SearchResponse() {}

  /** A close bound on an answer's size, so that it can be refused before it is written. */
  static long mostBytes(Answer answer) {
    Hits hits = answer.hits();
    long bytes = FRAME_BYTES + mostBytes(answer.build() + answer.label() + answer.shards());
    for (int query = 0; query < hits.queries(); query++) {
      bytes += RESULT_BYTES + (long) hits.count(query) * MemoryBudget.HIT_BYTES;
      for (int rank = 0; hits.idType() == IdType.STRING && rank < hits.count(query); rank++) {
        bytes += mostBytes(hits.idText(query, rank));
      }
    }
    return bytes;
  }

  /** The buffer has its size from the start, since growing one takes three times the memory. */
  static FullHttpResponse of(Answer answer, boolean stringIds, int mostBytes) {
    return Responses.json(
        HttpResponseStatus.OK,
        Unpooled.buffer(mostBytes),
        json -> {
          json.writeStringField("build", answer.build());
          json.writeStringField("label", answer.label());
          if (!answer.isComplete()) {
            writeShards(json, answer.shards());
          }
          json.writeArrayFieldStart("results");
          for (int query = 0; query < answer.hits().queries(); query++) {
            json.writeStartObject();
            JsonHitsEncoder.writeHits(json, answer.hits(), Map.of(), query, stringIds);
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  /** In JSON a control character or half of a surrogate pair is escaped, in six bytes. */
  private static long mostBytes(String text) {
    long bytes = 0;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < ' ' || Character.isSurrogate(each)) {
        bytes += 6;
      } else {
        bytes += each > '~' || each == '"' || each == '\\' ? 3 : 1;
      }
    }
    return bytes;
  }

  static void writeShards(JsonGenerator json, List<Integer> shards) throws IOException {
    json.writeFieldName("shards");
    json.writeArray(shards.stream().mapToInt(Integer::intValue).toArray(), 0, shards.size());
  }
}

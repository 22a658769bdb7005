package io.octex.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.octex.files.hits.JsonHitsEncoder;
import io.octex.format.Manifest;
import io.octex.lattice.data.Hits;
import io.octex.lattice.data.IdType;
import io.octex.runtime.Answer;
import io.octex.runtime.Audit;
import io.octex.runtime.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What the server says. Users' text appears only in bodies, never in a header. */
final class Responses {
  private static final JsonFactory JSON = new JsonFactory();

  /** The names and brackets around an answer, and around one query's hits. */
  private static final int FRAME_BYTES = 64;

  private static final int RESULT_BYTES = 32;

  private interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private Responses() {}

  /** A close bound on an answer's size, so that it can be refused before it is written. */
  static long mostBytes(Answer answer) {
    Hits hits = answer.hits();
    long bytes = FRAME_BYTES + mostBytes(answer.build() + answer.label() + answer.shards());
    for (int query = 0; query < hits.queries(); query++) {
      bytes += RESULT_BYTES + (long) hits.count(query) * Budget.HIT_BYTES;
      for (int rank = 0; hits.idType() == IdType.STRING && rank < hits.count(query); rank++) {
        bytes += mostBytes(hits.idText(query, rank));
      }
    }
    return bytes;
  }

  /** The buffer has its size from the start, since growing one takes three times the memory. */
  static FullHttpResponse answer(Answer answer, boolean stringIds, int mostBytes) {
    return object(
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
            JsonHitsEncoder.writeHits(json, answer.hits(), query, stringIds);
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  static FullHttpResponse version(Status status) {
    Manifest manifest = status.manifest();
    return object(
        HttpResponseStatus.OK,
        json -> {
          json.writeStringField("build", manifest.build());
          json.writeStringField("label", manifest.label());
          json.writeStringField("published", Objects.toString(status.published(), null));
          json.writeNumberField("rows", manifest.rows());
          json.writeNumberField("hiddenIds", status.hiddenIds());
          json.writeNumberField("dimension", manifest.dimension());
          json.writeStringField("metric", manifest.metric().toString());
          json.writeStringField("idType", manifest.idType().name().toLowerCase(Locale.ROOT));
          json.writeNumberField("targetRecall", manifest.targetRecall());
          writeShards(json, status.shards());
          json.writeNumberField("allShards", manifest.shards().size());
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
        });
  }

  static FullHttpResponse probe(String state) {
    return object(HttpResponseStatus.OK, json -> json.writeStringField("status", state));
  }

  static FullHttpResponse metrics(String text) {
    return of(
        HttpResponseStatus.OK,
        "text/plain; version=0.0.4; charset=utf-8",
        Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
  }

  static FullHttpResponse error(HttpResponseStatus status, String cause) {
    return object(status, json -> json.writeStringField("error", cause));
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

  private static void writeShards(JsonGenerator json, List<Integer> shards) throws IOException {
    json.writeFieldName("shards");
    json.writeArray(shards.stream().mapToInt(Integer::intValue).toArray(), 0, shards.size());
  }

  private static FullHttpResponse object(HttpResponseStatus status, Fields fields) {
    return object(status, Unpooled.buffer(), fields);
  }

  private static FullHttpResponse object(HttpResponseStatus status, ByteBuf body, Fields fields) {
    OutputStream out = new ByteBufOutputStream(body);
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return of(status, "application/json", body);
  }

  private static FullHttpResponse of(HttpResponseStatus status, String type, ByteBuf body) {
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body);
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes())
        .set("x-content-type-options", "nosniff");
    return response;
  }
}

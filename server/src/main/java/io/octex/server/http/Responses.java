package io.octex.server.http;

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
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Makes responses. Users' text appears only in bodies, never in a header. */
public final class Responses {
  private static final JsonFactory JSON = new JsonFactory();

  /** Writes the fields of a JSON object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private Responses() {}

  public static FullHttpResponse json(Fields fields) {
    return json(HttpResponseStatus.OK, Unpooled.buffer(), fields);
  }

  static FullHttpResponse error(HttpResponseStatus status, String cause) {
    return json(status, Unpooled.buffer(), json -> json.writeStringField("error", cause));
  }

  public static FullHttpResponse json(HttpResponseStatus status, ByteBuf body, Fields fields) {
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

  public static FullHttpResponse of(HttpResponseStatus status, String type, ByteBuf body) {
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body);
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes())
        .set("x-content-type-options", "nosniff");
    return response;
  }
}

package io.octex.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.octex.wire.JsonOutput;
import java.util.regex.Pattern;

/** Makes responses. Users' text appears only in bodies, never in a header. */
public final class Responses {

  private static final Pattern LINE_BREAKS = Pattern.compile("\\R+");

  private Responses() {}

  public static FullHttpResponse json(JsonOutput.Fields fields) {
    return json(HttpResponseStatus.OK, fields);
  }

  /** The cause may quote a client's text, and still comes as one line. */
  static FullHttpResponse error(HttpResponseStatus status, String cause) {
    String line = LINE_BREAKS.matcher(cause).replaceAll(" ");
    return json(status, json -> json.writeStringField("error", line));
  }

  private static FullHttpResponse json(HttpResponseStatus status, JsonOutput.Fields fields) {
    ByteBuf body = Unpooled.buffer();
    JsonOutput.writeObject(new ByteBufOutputStream(body), fields);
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

package io.octex.server.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.wire.AnswerPart;
import io.octex.wire.ArrowAnswer;
import io.octex.wire.ArrowRequest;
import io.octex.wire.JsonOutput;
import io.octex.wire.JsonRequest;
import io.octex.wire.SearchFields;
import java.nio.ByteBuffer;
import java.util.Locale;

/** How a search or its answer is written. */
public enum WireFormat {
  JSON("application/json"),
  ARROW("application/vnd.apache.arrow.stream");

  private final String mediaType;

  WireFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  /** The format of a request's body, or a 415. */
  public static WireFormat ofBody(HttpHeaders headers) {
    String type = headers.get(HttpHeaderNames.CONTENT_TYPE, "").split(";", 2)[0].strip();
    if (headers.get(HttpHeaderNames.CONTENT_ENCODING, "identity").equals("identity")) {
      for (WireFormat format : values()) {
        if (format.mediaType.equalsIgnoreCase(type)) {
          return format;
        }
      }
    }
    throw new HttpException(
        HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE,
        "the body must be uncompressed, with Content-Type: "
            + JSON.mediaType
            + " or "
            + ARROW.mediaType);
  }

  /** The format of the answer: this one, unless the Accept header names only the other. */
  public WireFormat answeredIn(HttpHeaders headers) {
    String accepted = headers.get(HttpHeaderNames.ACCEPT, "").toLowerCase(Locale.ROOT);
    WireFormat other = this == JSON ? ARROW : JSON;
    return accepted.contains(other.mediaType) && !accepted.contains(mediaType) ? other : this;
  }

  public String mediaType() {
    return mediaType;
  }

  public SearchFields read(ByteBuffer body, SearchFields fields) {
    return this == JSON ? JsonRequest.read(body, fields) : ArrowRequest.read(body, fields);
  }

  public void write(AnswerPart part, boolean stringIds, ResponseBody body) {
    if (this == JSON) {
      JsonOutput.writeObject(body, json -> JsonOutput.writeAnswer(json, part, stringIds));
    } else {
      try (ArrowAnswer answer = new ArrowAnswer(part, stringIds)) {
        answer.writeTo(body);
      }
    }
  }
}

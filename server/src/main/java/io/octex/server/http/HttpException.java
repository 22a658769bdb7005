package io.octex.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses a request with an HTTP status. It has no stack trace, so that refusing stays cheap. */
public final class HttpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient HttpResponseStatus status;
  private final transient Map<String, String> headers = new HashMap<>();

  public HttpException(HttpResponseStatus status, @Nullable String cause) {
    super(cause, null, false, false);
    this.status = status;
  }

  public static HttpException badRequest(@Nullable String cause) {
    return new HttpException(HttpResponseStatus.BAD_REQUEST, cause);
  }

  public static HttpException tooLarge(String cause) {
    return new HttpException(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, cause);
  }

  public static HttpException overloaded(String cause) {
    return new HttpException(HttpResponseStatus.TOO_MANY_REQUESTS, cause).with("retry-after", "1");
  }

  public static HttpException unavailable(String cause) {
    return new HttpException(HttpResponseStatus.SERVICE_UNAVAILABLE, cause)
        .with("retry-after", "1");
  }

  /** Whether the request itself is at fault, so that it would fail at any time. */
  public boolean isRefusal() {
    return status.codeClass() == HttpStatusClass.CLIENT_ERROR
        && !status.equals(HttpResponseStatus.TOO_MANY_REQUESTS);
  }

  HttpException with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  FullHttpResponse response() {
    FullHttpResponse response = Responses.error(status, String.valueOf(getMessage()));
    headers.forEach(response.headers()::set);
    return response;
  }
}

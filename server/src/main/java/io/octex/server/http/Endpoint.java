package io.octex.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import java.util.concurrent.CompletableFuture;

/** What answers the requests for one path. It is called on an I/O thread, and must not block. */
public interface Endpoint {
  String path();

  /** True makes it an endpoint for POST, and false one for GET and HEAD. */
  default boolean takesBody() {
    return false;
  }

  /** False keeps it out of the API that clients are told of. */
  default boolean isForUsers() {
    return true;
  }

  /** How much of a request's body does not count towards the limit. */
  default long bytesBeyondLimit(HttpRequest request) {
    return 0;
  }

  default boolean needsToken() {
    return true;
  }

  /**
   * Throws an {@link HttpException} if the headers alone rule the request out, before its body is
   * read.
   */
  default void admit(HttpRequest request) {}

  /** Throws an {@link HttpException}, or returns the response, which any thread may complete. */
  CompletableFuture<FullHttpResponse> answer(Call call);
}

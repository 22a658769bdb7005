package io.octex.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What answers the requests for one path. It is called on an I/O thread, and must not block. */
public interface Endpoint {
  /** Who asks, and how. */
  enum Kind {
    /** GET and HEAD, with no token. */
    PROBE,
    /** GET and HEAD. */
    READ,
    /** POST. */
    SEARCH,
    /** POST, and no part of the API that clients are told of. */
    FOR_ROUTERS;

    boolean takesBody() {
      return this == SEARCH || this == FOR_ROUTERS;
    }
  }

  /** An endpoint that checks nothing before it has the whole request. */
  record Plain(String path, Kind kind, Function<Call, CompletableFuture<FullHttpResponse>> answers)
      implements Endpoint {
    @Override
    public CompletableFuture<FullHttpResponse> answer(Call call) {
      return answers.apply(call);
    }
  }

  /** An endpoint that has its response at once. */
  static Endpoint of(String path, Kind kind, Function<Call, FullHttpResponse> response) {
    return new Plain(path, kind, response.andThen(CompletableFuture::completedFuture));
  }

  String path();

  Kind kind();

  /** How much of a request's body does not count towards the limit. */
  default long bytesBeyondLimit(HttpRequest request) {
    return 0;
  }

  /** Throws an {@link HttpException} if the headers alone rule the request out. */
  default void admit(HttpRequest request) {}

  /** Throws an {@link HttpException}, or returns the response, which any thread may complete. */
  CompletableFuture<FullHttpResponse> answer(Call call);
}

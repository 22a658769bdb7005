package io.octex.server.route;

import io.netty.handler.codec.TooLongFrameException;
import io.octex.server.http.Upstream;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The end of a request to a backend.
 *
 * @param status that of its answer, or 0 if there was none
 * @param cause why the outcome is not OK
 */
record Result(BackendStatus outcome, int status, byte[] body, String cause) {
  static Result of(Upstream.@Nullable Reply reply, @Nullable Throwable failure) {
    if (reply != null) {
      BackendStatus outcome = BackendStatus.of(reply.status());
      String cause = outcome == BackendStatus.OK ? "" : Report.errorOf(reply);
      return new Result(outcome, reply.status(), reply.body(), cause);
    }
    if (failure instanceof TooLongFrameException) {
      return new Result(
          BackendStatus.REFUSED,
          413,
          new byte[0],
          "the answer is too large for the router; ask for fewer hits at a time");
    }
    return failure instanceof TimeoutException
        ? new Result(BackendStatus.TIMEOUT, 0, new byte[0], "it did not answer in time")
        : failed(BackendStatus.UNAVAILABLE, Objects.requireNonNull(failure));
  }

  static Result failed(BackendStatus outcome, Throwable failure) {
    return new Result(
        outcome,
        0,
        new byte[0],
        Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }
}

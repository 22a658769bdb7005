package io.octex.server.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.server.http.Call;
import io.octex.server.http.Endpoint;
import io.octex.server.http.Responses;
import io.octex.server.state.ServiceState;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;

/** The metrics, in Prometheus's text format. */
public final class MetricsEndpoint implements Endpoint {
  private final ServiceState state;

  public MetricsEndpoint(ServiceState state) {
    this.state = state;
  }

  @Override
  public String path() {
    return "/metrics";
  }

  @Override
  public CompletableFuture<FullHttpResponse> answer(Call call) {
    ByteBuf text = Unpooled.buffer();
    try {
      PrometheusTextFormatWriter.create()
          .write(new ByteBufOutputStream(text), state.metrics().scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return CompletableFuture.completedFuture(
        Responses.of(HttpResponseStatus.OK, PrometheusTextFormatWriter.CONTENT_TYPE, text));
  }
}

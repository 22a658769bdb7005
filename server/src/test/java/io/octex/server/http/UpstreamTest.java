package io.octex.server.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class UpstreamTest {
  @Test
  void aRequestFailsIfItsRouterHasStopped() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    EventLoopGroup io = new NioEventLoopGroup(1);
    try (ServerSocket backend = new ServerSocket(0, 1, loopback);
        Upstream upstream =
            new Upstream(
                URI.create("http://127.0.0.1:" + backend.getLocalPort()),
                Access.of(new InetSocketAddress(loopback, 0), null),
                io)) {
      io.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();

      assertThatThrownBy(upstream.post("/search", Map.of(), Duration.ofSeconds(30))::join)
          .hasCauseInstanceOf(RejectedExecutionException.class);
    }
  }
}

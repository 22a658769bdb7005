package io.octex.server.http;

import static io.octex.server.Client.get;
import static io.octex.server.Client.near;
import static io.octex.server.Client.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.server.Client;
import io.octex.server.Indexes;
import io.octex.server.TestServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class AccessTest {
  private static final String TOKEN = "0123456789abcdef";

  @Test
  void onlyLoopbackGoesWithoutAToken() {
    InetSocketAddress everywhere = new InetSocketAddress(8080); // Never bound.
    assertThatThrownBy(() -> Access.of(everywhere, null)).hasMessageContaining("needs a token");
    for (String weak : List.of("", "\n", "secret", TOKEN + "\n" + TOKEN)) {
      assertThatThrownBy(() -> Access.of(everywhere, weak)).hasMessageContaining("16 to 1,024");
    }
    assertThat(Access.of(everywhere, TOKEN).address()).isEqualTo(everywhere);
  }

  @Test
  void allButTheProbesNeedTheToken() throws IOException {
    try (TestServer server =
        new TestServer(ServerLimits.DEFAULT, TOKEN + "\r\n").load(Indexes.SIGNED)) {
      String body = near(0, "'k': 1");
      for (String path : List.of("/search", "/version", "/metrics", "/live/../metrics")) {
        server.ask(get(path)).refused(401, "token");
      }
      for (String wrong : List.of("", TOKEN.substring(1), TOKEN + "0", "0123456789ABCDEF")) {
        server.ask(search(body, "Authorization: Bearer " + wrong)).refused(401, "token");
      }
      assertThat(server.ask(get("/live", "Host: pod-1")).status()).isEqualTo(200);
      assertThat(server.ask(get("/ready")).status()).isEqualTo(200);

      Client client = server.connect().send(search(body, "authorization: bearer " + TOKEN));
      assertThat(client.read().status()).isEqualTo(200);
      client.send(search(body)).read().refused(401, "token");
    }
  }

  @Test
  void withoutATokenWebPagesAreKeptOut() throws IOException {
    try (TestServer server = TestServer.of(Indexes.SIGNED)) {
      for (String host : List.of("page.example:80", "localhost.example", "127.0.0.1.example")) {
        server.ask(get("/version", "Host: " + host)).refused(403, "Host header");
      }
      for (String host : List.of("localhost", "LOCALHOST:80", "127.0.0.1:80", "[::1]:80")) {
        assertThat(server.ask(get("/version", "Host: " + host)).status()).isEqualTo(200);
      }
      server.ask(search(near(0, "'k': 1"), "Origin: null")).refused(403, "web pages");
      server.ask(get("/metrics", "Sec-Fetch-Site: cross-site")).refused(403, "web pages");
    }
  }
}

package io.octex.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.runtime.OctexIndex;
import io.octex.server.http.Access;
import io.octex.server.http.ServerLimits;
import io.octex.server.http.WireFormat;
import io.octex.server.state.ServedIndex;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/**
 * Loads and compiles the code of a search, and has the engine take its memory, before a server says
 * that it is ready. It sends made-up searches through a second server on loopback, so that no
 * metric or audit sees them.
 */
final class WarmUp {
  private static final int REQUESTS = 3000;
  private static final Duration LONGEST = Duration.ofMillis(1500);

  /** For each batch and each filtered search, there are so many plain ones. */
  private static final int PLAIN_REQUESTS = 6;

  private static final int BATCH_QUERIES = 16;

  /**
   * The predicate reads no column, whose table would take memory even if no client filters. It asks
   * for one hit, since values may be large.
   */
  private static final String FILTERED =
      "\"k\":1,\"where\":\":on IS NOT NULL\",\"queryParams\":{\"on\":[1]},\"select\":[\"*\"]";

  private record Request(String body, WireFormat answer) {}

  private WarmUp() {}

  static void run(OctexIndex index) throws IOException {
    String token = UUID.randomUUID().toString();
    Access access =
        Access.of(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), token);
    List<Request> requests = requests(Arrays.toString(query(index)));
    try (Server stage = Server.listen(access, ServerLimits.DEFAULT, line -> {})) {
      stage.serve(
          new ServedIndex(index::status, index::rehearse, index::searchByIds, index.states()));
      URI search = URI.create("http://127.0.0.1:" + stage.address().getPort() + "/search");
      long began = System.nanoTime();
      for (int sent = 0; sent < REQUESTS && System.nanoTime() - began < LONGEST.toNanos(); sent++) {
        post(search, token, requests.get(sent % requests.size()));
      }
    }
  }

  /** Those that load the most code come first, since a slow index gets to only a few. */
  private static List<Request> requests(String query) {
    List<Request> requests = new ArrayList<>();
    requests.add(new Request("{\"vectors\":[" + query + "]," + FILTERED + "}", WireFormat.ARROW));
    requests.add(
        new Request(
            "{\"vectors\":" + Collections.nCopies(BATCH_QUERIES, query) + "}", WireFormat.ARROW));
    requests.addAll(
        Collections.nCopies(
            PLAIN_REQUESTS, new Request("{\"vector\":" + query + "}", WireFormat.JSON)));
    return requests;
  }

  /** As small as it must be to lie within the range of the index's vectors. */
  private static float[] query(OctexIndex index) {
    Random random = new Random(0);
    float[] query = new float[index.status().version().dimension()];
    float size = 1;
    do {
      for (int i = 0; i < query.length; i++) {
        query[i] = size * random.nextFloat();
      }
      size /= 1 << 16;
    } while (index.queryFault(query).isPresent());
    return query;
  }

  private static void post(URI search, String token, Request request) throws IOException {
    HttpURLConnection http = (HttpURLConnection) search.toURL().openConnection(Proxy.NO_PROXY);
    http.setRequestProperty("Authorization", "Bearer " + token);
    http.setRequestProperty("Content-Type", WireFormat.JSON.mediaType());
    http.setRequestProperty("Accept", request.answer().mediaType());
    http.setDoOutput(true);
    http.getOutputStream().write(request.body().getBytes(UTF_8));
    try (InputStream response = http.getInputStream()) {
      response.readAllBytes();
    }
  }
}

package io.octex.server;

import static io.octex.server.Client.get;
import static io.octex.server.Client.head;
import static io.octex.server.Client.near;
import static io.octex.server.Client.search;
import static io.octex.server.Client.searchHead;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.lattice.data.Hits;
import io.octex.lattice.testing.Vectors;
import io.octex.runtime.SearchOptions;
import io.octex.server.http.RouterProtocol;
import io.octex.server.http.ServerLimits;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a search returns, and what it refuses. */
@Timeout(300)
class SearchApiTest {
  private static TestServer signed;

  @BeforeAll
  static void start() throws IOException {
    signed = new TestServer(ServerLimits.of(20_000, 1000, 4), null).load(Indexes.SIGNED);
  }

  @AfterAll
  static void stop() throws IOException {
    signed.close();
  }

  @Test
  void hitsAreThoseOfTheJavaApi() throws IOException {
    float[][] queries = Vectors.embeddings(20, 8, 2);
    Hits hits = signed.index.search(queries, SearchOptions.k(7).withRecall(0.9)).hits();
    String body = "{'vectors': " + Arrays.deepToString(queries) + ", 'k': 7, 'recall': 0.9}";
    JsonNode answer = signed.ask(search(body)).json();

    assertThat(answer.fieldNames()).toIterable().containsExactly("build", "label", "results");
    assertThat(answer.get("build").asText()).isEqualTo(signed.index.status().version().build());
    assertThat(answer.get("results")).hasSameSizeAs(queries);
    for (int query = 0; query < queries.length; query++) {
      JsonNode result = answer.get("results").get(query);
      assertThat(result.get("ids")).hasSize(7);
      for (int rank = 0; rank < 7; rank++) {
        assertThat(result.get("ids").get(rank).longValue()).isEqualTo(hits.id(query, rank));
        assertThat(result.get("distances").get(rank).doubleValue())
            .isEqualTo(hits.distance(query, rank));
      }
    }
    assertThat(signed.ask(search("{'vectors': []}")).json().get("results")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'k': 1                                                            | [-9223372036854775807]
          'k': 1, 'stringIds': true, 'label': 'v1'                          | ["-9223372036854775807"]
          'k': 1, 'deny': []                                                | [-9223372036854775807]
          'allow': []                                                       | []
          'allow': [-9223372036854775806]                                   | [-9223372036854775806]
          'allow': ['-9223372036854775808', 'x']                            | [-9223372036854775808]
          'allow': [9223372036854775808]                                    | []
          'allow': [-9223372036854775807], 'deny': [-9223372036854775808]   | [-9223372036854775807]
          'allow': [-9223372036854775807], 'deny': ['-9223372036854775807'] | []
          """)
  void signedIdsAreExact(String fields, String ids) throws IOException {
    assertThat(signed.ask(search(near(1, fields))).ids()).isEqualTo(ids);
  }

  @Test
  void unsignedIdsAreExactAndNeverNegative() throws IOException {
    try (TestServer unsigned = TestServer.of(Indexes.UNSIGNED)) {
      assertThat(unsigned.ask(search(near(299, "'k': 1"))).ids())
          .isEqualTo("[18446744073709551615]");
      assertThat(unsigned.ask(search(near(299, "'allow': [18446744073709551614, -1]"))).ids())
          .isEqualTo("[18446744073709551614]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                      | 400 | must be a JSON object, not empty
          [V]                                     | 400 | must be a JSON object, not an array
          {}                                      | 400 | neither vector nor vectors
          {'vector': [1, 2                        | 400 | ends too soon
          {'vector': V,}                          | 400 | malformed JSON at line 1
          {'vector': V} {'vector': V}             | 400 | more than one JSON value
          {'vector': V, 'vectors': [V]}           | 400 | both vector and vectors
          {'vector': V, 'deny': [1], 'deny': []}  | 400 | Duplicate field 'deny'
          {'vector': V, 'top_k': 3}               | 400 | unknown field 'top_k'
          {'vector': [1, 2]}                      | 400 | dimension 2, but the index has 8
          {'vectors': [V, []]}                    | 400 | query 1: the vector has dimension 0
          {'vector': [V]}                         | 400 | vector[0] must be a number, not an array
          {'vectors': V}                          | 400 | vectors[0] must be an array of numbers
          {'vector': [1, 2, 3, 4, 5, 6, 7, NaN]}  | 400 | NaN
          {'vector': [1, 2, 3, 4, 5, 6, 7, 1e99]} | 400 | query 0
          {'vector': [1, 2, 3, 4, 5, 6, 7, null]} | 400 | vector[7] must be a number, not null
          {'vector': [1, 2, 3, 4, 5, 6, 7, '8']}  | 400 | vector[7] must be a number, not a string
          {'vector': V, 'k': 0}                   | 400 | k must be between 1 and 16384, not 0
          {'vector': V, 'k': 16385}               | 400 | k must be between 1 and 16384, not 16385
          {'vector': V, 'k': 2.5}                 | 400 | k must be an integer
          {'vector': V, 'k': 4294967297}          | 400 | k must be an integer
          {'vector': V, 'recall': 99}             | 400 | recall must be above 0 and at most 1
          {'vector': V, 'recall': NaN}            | 400 | recall must be above 0 and at most 1
          {'vector': V, 'allow': null}            | 400 | allow must be an array of ids, not null
          {'vector': V, 'deny': [1, 9.2e18]}      | 400 | deny[1] must be an integer or a string
          {'vector': V, 'label': 1}               | 400 | label must be a string
          {'vector': V, 'label': 'v2'}            | 409 | the index has label 'v1'
          {'vectors': [V, V], 'k': 501}           | 413 | limit of 1000 hits
          """)
  void aBadBodyIsRefusedAndTheConnectionGoesOn(String body, int status, String cause)
      throws IOException {
    Client client = signed.connect();
    client
        .send(search(body.replace("V", "[1, 0, 0, 0, 0, 0, 0, 0]")))
        .read()
        .refused(status, cause);
    assertThat(client.send(search(near(0, "'k': 1"))).read().ids())
        .isEqualTo("[" + Long.MIN_VALUE + "]");
  }

  @Test
  void aWrongPathMethodOrTypeIsRefused() throws IOException {
    signed.ask(get("/search/")).refused(404, "/search, /get, /count, /ids, /version");
    signed.ask(get("/search")).refused(405, "/search takes POST, not GET");
    assertThat(signed.ask(head("DELETE /version")).head()).contains("405", "allow: GET, HEAD");
    signed.ask(head("POST /search?k=3")).refused(400, "no parameters");
    signed.ask(head("POST /search", "Content-Type: text/plain")).refused(415, "application/json");
    signed.ask(search("{}", "Content-Encoding: gzip")).refused(415, "uncompressed");
    signed.ask(get("/live", "Content-Length: 9")).refused(400, "takes no body");
    signed.ask("hello\r\n\r\n").refused(400, "malformed HTTP");
    signed.ask(get("/live", "Cookie: " + "x".repeat(9000))).refused(400, "header is larger");
  }

  @Test
  void anOversizedBodyIsRefusedHoweverItComes() throws IOException {
    String limit = "limit of 20000 bytes";
    signed.ask(searchHead(1L << 40, "Expect: 100-continue")).refused(413, limit);
    signed.ask(search(" ".repeat(5 << 20))).refused(413, limit);
    String chunked =
        head("POST /search", "Content-Type: application/json", "Transfer-Encoding: chunked");
    signed.ask(chunked + ("2710\r\n" + " ".repeat(10_000) + "\r\n").repeat(3)).refused(413, limit);

    String body = near(0, "'k': 1");
    assertThat(signed.ask(search(body + " ".repeat(20_000 - body.length()))).ids())
        .isEqualTo("[" + Long.MIN_VALUE + "]");
  }

  @Test
  void aPipelinedRequestNeverGetsItsAnswerOutOfTurn() throws IOException {
    Client client = signed.connect().send(search(near(0, "'k': 1")) + get("/live"));
    assertThat(client.read().ids()).isEqualTo("[" + Long.MIN_VALUE + "]");
    assertThat(client.rest()).isEmpty();
  }

  @Test
  void headGetsNoBody() throws IOException {
    assertThat(signed.connect().send(head("HEAD /ready", "Connection: close")).rest())
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n\r\n");
  }

  @Test
  void aRoutersCountOfQueriesDoesNotLiftTheLimitOfHits() throws IOException {
    String part = "{'vector': " + Arrays.toString(Vectors.embeddings(1, 8, 2)[0]) + ", 'k': 600}";
    String lengths = RouterProtocol.PARTS_HEADER + ": " + part.length() + "," + part.length();

    signed
        .ask(search(part + part, lengths, RouterProtocol.QUERIES_HEADER + ": 1"))
        .refused(413, "above the limit of 1000 hits");
  }
}

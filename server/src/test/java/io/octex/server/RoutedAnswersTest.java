package io.octex.server;

import static io.octex.server.Client.get;
import static io.octex.server.Client.search;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Metric;
import io.octex.runtime.Audit;
import io.octex.server.http.ServerLimits;
import io.octex.server.http.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A router's exact answers are those of one server with all shards, byte for byte. */
@Timeout(300)
class RoutedAnswersTest {
  private static final String ARROW = "Accept: " + WireFormat.ARROW.mediaType();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"INT64, L2, 0/2 1/2", "UINT64, IP, 0/3 1/3 2/3", "STRING, COSINE, 0/2 1/2 0/1 1/3"})
  void withTiesFiltersUpsertsAndDeletes(IdType type, Metric metric, String groups)
      throws Exception {
    Grid grid = new Grid(folder, type, metric);
    grid.publish(200, 3);
    try (TestServer whole = TestServer.of(folder);
        TestRouter router = new TestRouter().serve(folder, groups.split(" ")).ready()) {
      assertSameAnswers(grid, whole, router);

      // Twins of built rows tie with them and with each other, and one replaces a built id.
      grid.upsert(new int[] {203, 201, 202, 200, 204, 7}, new int[] {0, 0, 0, 0, 5, 5});
      grid.delete(1, 202);
      whole.index.refresh();
      router.backends.get(0).index.refresh();
      router.awaitStateOf(whole);
      assertSameAnswers(grid, whole, router);
      String deleted = search("{'ids': ['%s', '%s']}".formatted(grid.id(0), grid.id(1)));
      router.ask(deleted).refused(400, "query 1: the index has no id '" + grid.id(1) + "'");

      ObjectNode merged = (ObjectNode) router.version();
      assertThat(merged.remove("backends").findValuesAsText("inUse")).contains("true");
      assertThat(merged.remove(List.of("placement")))
          .isEqualTo(((ObjectNode) whole.ask(get("/version")).json()).remove(List.of("placement")));
    }
  }

  @Test
  void showsTheLowestRecallOfGroupedSearchesApartFromThatOfOthers() throws Exception {
    Audit plain = new Audit(10, 0.99, false, false, 0.992, 100, 0);
    Audit betterPlain = new Audit(10, 0.99, false, false, 0.997, 200, 1);
    Audit grouped = new Audit(10, 0.99, false, true, 0.991, 300, 2);
    Audit betterGrouped = new Audit(10, 0.99, false, true, 0.999, 400, 3);
    try (TestServer even = TestServer.ofGroup(Indexes.SHOP, 0, 2);
        TestServer odd = TestServer.ofGroup(Indexes.SHOP, 1, 2);
        FakeBackend first = new FakeBackend(even, plain, betterGrouped);
        FakeBackend second = new FakeBackend(odd, betterPlain, grouped);
        TestRouter router = new TestRouter()) {
      router.urls.addAll(List.of(first.url(), second.url()));

      JsonNode audits = router.ready().version().get("audits");

      assertThat(new ObjectMapper().treeToValue(audits, Audit[].class))
          .containsExactlyInAnyOrder(plain, grouped);
    }
  }

  @Test
  void requestsThatWaitTogetherShareOneToTheBackendAndABadOneFailsAlone() throws Exception {
    assertSameInFewBatches(
        row ->
            Client.near(
                row,
                "'where': 'price < :p', 'params': {'p': %s}"
                    .formatted(row == 31 ? "'cheap'" : "0." + row)));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 20, 31})
  void soDoRequestsThatDifferOnlyInTheirVectors(int tooShort) throws Exception {
    String shared = "'where': 'price < :p', 'params': {'p': 0.5}";
    assertSameInFewBatches(
        row -> row == tooShort ? "{'vector': [1, 2], " + shared + "}" : Client.near(row, shared));
  }

  private static void assertSameInFewBatches(IntFunction<String> bodies) throws Exception {
    try (TestServer whole = TestServer.of(Indexes.SHOP);
        TestRouter router = new TestRouter().serve(Indexes.SHOP, "0/1").ready()) {
      List<String> requests =
          IntStream.range(0, 32).mapToObj(row -> search(bodies.apply(row))).toList();
      router.backends.get(0).holdSearches();
      List<Client> clients = new ArrayList<>();
      for (String request : requests) {
        clients.add(new Client(router.port()).send(request));
      }
      TestServer.await(() -> router.metric("octex_queue_length") == requests.size());

      router.backends.get(0).releaseSearches();

      for (int i = 0; i < requests.size(); i++) {
        try (Client client = clients.get(i)) {
          assertThat(client.read().body()).isEqualTo(whole.ask(requests.get(i)).body());
        }
      }
      assertThat(router.metric("octex_backend_requests_total")).isLessThan(16);
    }
  }

  @Test
  void withEveryTypeOfColumn() throws Exception {
    List<String> all =
        Indexes.EVERY_COLUMN.columns().stream().map(column -> "'" + column.name() + "'").toList();
    try (TestServer whole = TestServer.of(Indexes.TYPES);
        TestRouter router = new TestRouter().serve(Indexes.TYPES, "0/1").ready()) {
      assertSame(200, Client.near(0, "'k': 300, 'select': " + all), whole, router);
      assertSame(200, Client.near(0, "'allow': [], 'select': " + all), whole, router);
      List<Integer> ids = IntStream.range(0, 300).boxed().toList();
      assertSame(200, "/get", "{'select': '*', 'ids': " + ids + "}", whole, router);
    }
  }

  @Test
  void aSearchByIdsMayHaveMoreVectorsThanFitARequest() throws Exception {
    String ids = "{'recall': 1, 'k': 2, 'ids': " + IntStream.range(0, 300).boxed().toList() + "}";
    try (TestServer whole = TestServer.of(Indexes.SHOP);
        TestRouter router = new TestRouter()) {
      router.backendLimits = ServerLimits.of(2000, 1000, 4);
      assertSame(200, ids, whole, router.serve(Indexes.SHOP, "0/2", "1/2").ready());
      assertThat(router.version().get("limits"))
          .hasToString("{\"requestBytes\":2000,\"hits\":1000}");
    }
  }

  @Test
  void aListOfIdsIsRefusedIfOnlyItsPartsAreWithinTheLimit() throws Exception {
    new Grid(folder).publish(200, 2);
    try (TestRouter router = new TestRouter()) {
      router.limits = ServerLimits.of(2000, 150, 4);
      router.serve(folder, "0/2", "1/2").ready();
      router.ask(Client.post("/ids", "{}")).refused(413, "limit of 150 ids");
      assertThat(router.ask(Client.post("/count", "{}")).json().get("count").asInt())
          .isEqualTo(200);
    }
  }

  @Test
  void aSearchInArrowIsPassedOnAsItCame() throws Exception {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (BufferAllocator allocator = new RootAllocator();
        BigIntVector ids = new BigIntVector("id", allocator)) {
      IntStream.range(0, 5).forEach(row -> ids.setSafe(row, row));
      ids.setValueCount(5);
      Schema schema =
          new Schema(List.of(ids.getField()), Map.of("octex", "{\"recall\": 1, \"k\": 3}"));
      ArrowStreamWriter writer =
          new ArrowStreamWriter(new VectorSchemaRoot(schema, List.of(ids), 5), null, stream);
      writer.writeBatch();
      writer.end();
    }
    try (TestServer whole = TestServer.of(Indexes.SHOP);
        TestRouter router = new TestRouter().serve(Indexes.SHOP, "0/2", "1/2").ready();
        Client client = new Client(router.port())) {
      Client.Reply reply = client.searchInArrow(stream.toByteArray());
      assertThat(reply.status()).as(reply.body()).isEqualTo(200);
      assertThat(reply.bytes())
          .isEqualTo(whole.connect().searchInArrow(stream.toByteArray()).bytes());
    }
  }

  private static void assertSameAnswers(Grid grid, TestServer whole, TestRouter router)
      throws IOException {
    String vectors = "'vectors': " + Arrays.deepToString(Arrays.copyOf(Grid.ROWS, 6));
    String ids = "'ids': " + grid.quoted(0, 2, 3, 4, 5, 7);
    for (String queries : List.of(vectors, ids)) {
      for (String fields :
          List.of(
              "'k': 1",
              "'k': 3",
              "'k': 2, 'groupBy': 'tenant'",
              "'k': 30, 'groupBy': 'tenant', 'select': ['tenant'], 'where': 'row > 2'",
              "'k': 250, 'select': ['row', 'tenant']",
              "'k': 20, 'stringIds': true, 'label': 'grid'",
              "'k': 20, 'maxDistance': " + (grid.metric() == Metric.COSINE ? 0.05 : 1),
              "'allow': " + grid.quoted(3, 9, 27, 81, 201) + ", 'deny': " + grid.quoted(9),
              "'where': 'row > :r AND tenant = :t', 'params': {'r': 2.5},"
                  + " 'queryParams': {'t': ['t0', 't1', 't2', 'none', null, 't0']}")) {
        assertSame(200, "{'recall': 1, " + queries + ", " + fields + "}", whole, router);
      }
    }
    assertSame(200, "{'recall': 1, 'excludeSelf': true, " + ids + "}", whole, router);
    assertSame(
        200, "{'recall': 1, 'excludeSelf': true, " + ids + ", " + vectors + "}", whole, router);
    assertSame(200, "{'vectors': []}", whole, router);
    assertSame(200, "{'ids': []}", whole, router);
    assertSame(400, "{'vector': [1, 2]}", whole, router);
    assertSame(400, "{'ids': " + grid.quoted(0, 250) + "}", whole, router);
    assertSame(400, "{" + ids + ", 'where': 'color = 1'}", whole, router);
    assertSame(400, "{" + ids + ", 'kk': 1}", whole, router);
    assertSame(409, "{" + ids + ", 'label': 'other'}", whole, router);
    assertSameReads(grid, whole, router);
    assertThat(router.metric("octex_route_retries_total")).isZero();
  }

  private static void assertSameReads(Grid grid, TestServer whole, TestRouter router)
      throws IOException {
    String ids = "'ids': " + grid.quoted(203, 9, 250, 1, 7, 9, 150, 0);
    for (String more : List.of("", ", 'select': '*', 'withVectors': true", ", 'stringIds': true")) {
      assertSame(200, "/get", "{" + ids + more + "}", whole, router);
    }
    assertSame(200, "/get", "{'ids': [], 'select': ['row'], 'withVectors': true}", whole, router);
    assertSame(400, "/get", "{" + ids + ", 'select': ['color']}", whole, router);
    assertSame(400, "/get", "{}", whole, router);
    for (String path : List.of("/count", "/ids")) {
      assertSame(200, path, "{}", whole, router);
      assertSame(200, path, "{'where': 'tenant = :t', 'params': {'t': 't0'}}", whole, router);
      assertSame(200, path, "{'where': 'row < 0'}", whole, router);
      assertSame(400, path, "{'where': 'tenant = :t'}", whole, router);
      assertSame(400, path, "{'k': 1}", whole, router);
    }
    assertSame(200, "/ids", "{'stringIds': true}", whole, router);
  }

  private static void assertSame(int status, String body, TestServer whole, TestRouter router)
      throws IOException {
    assertSame(status, "/search", body, whole, router);
  }

  private static void assertSame(
      int status, String path, String body, TestServer whole, TestRouter router)
      throws IOException {
    for (String request : List.of(Client.post(path, body), Client.post(path, body, ARROW))) {
      Client.Reply routed = router.ask(request);
      assertThat(routed.status()).as(routed.body()).isEqualTo(status);
      Client.Reply expected = whole.ask(request);
      assertThat(routed.body()).as(body).isEqualTo(expected.body());
      assertThat(routed.bytes()).as(body).isEqualTo(expected.bytes());
    }
  }
}

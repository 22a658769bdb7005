package io.octex.server;

import static io.octex.server.Client.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.octex.format.tables.ArrowValues;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.server.http.ServerLimits;
import io.octex.server.http.WireFormat;
import io.octex.wire.ArrowRequest;
import io.octex.wire.SearchFields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Searches and answers as Arrow streams, which Arrow's own library writes and reads here. */
@Timeout(300)
class ArrowApiTest {
  private static final String AS_JSON = "Accept: application/json";
  private static final BufferAllocator MEMORY = new RootAllocator();
  private static final ColumnBlock STORED = Indexes.EVERY_COLUMN;

  private static TestServer server;
  private static Client client;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer(ServerLimits.of(100_000, 1000, 4), null).load(Indexes.TYPES);
    client = server.connect();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @Test
  void eitherFormatGetsTheSameAnswerInEither() throws IOException {
    float[][] queries = Arrays.copyOf(Indexes.ROWS, 3);
    String json = "{'k': 4, 'vectors': " + Arrays.deepToString(queries) + "}";
    byte[] arrow = stream("{'k': 4}", vectors(queries));

    assertThat(client.searchInArrow(arrow, AS_JSON).json())
        .isEqualTo(server.ask(search(json)).json());
    Client.Reply reply = client.searchInArrow(arrow, "Accept: */*");
    assertThat(reply.head()).contains("200 OK", WireFormat.ARROW.mediaType());
    assertThat(server.ask(search(json, "Accept: " + WireFormat.ARROW.mediaType())).bytes())
        .isEqualTo(reply.bytes());
    JsonNode expected = server.ask(search(json)).json();
    try (ArrowStreamReader reader = read(reply)) {
      VectorSchemaRoot answer = reader.getVectorSchemaRoot();
      assertThat(answer.getSchema().getCustomMetadata())
          .isEqualTo(Map.of("build", expected.get("build").asText(), "label", ""));
      assertThat(answer.getRowCount()).isEqualTo(queries.length);
      for (int query = 0; query < queries.length; query++) {
        for (String field : List.of("ids", "distances")) {
          assertThat(answer.getVector(field).getObject(query))
              .hasToString(expected.at("/results/" + query + "/" + field).toString());
        }
      }
    }
  }

  @Test
  void noQueriesGetNoRows() throws IOException {
    try (ArrowStreamReader reader =
        read(client.searchInArrow(stream("{'select': ['string']}", vectors())))) {
      assertThat(reader.getVectorSchemaRoot().getRowCount()).isZero();
    }
  }

  @Test
  void everyTypeComesBackAsItWasStored() throws IOException {
    List<String> names =
        STORED.columns().stream().map(column -> "'" + column.name() + "'").toList();
    List<Integer> ids = IntStream.range(0, Indexes.ROWS.length).boxed().toList();
    byte[] request =
        stream(
            "{'k': 1, 'recall': 1, 'select': " + names + "}",
            column("id", Values.of(ColumnType.INT32, ids)));
    try (ArrowStreamReader reader = read(client.searchInArrow(request))) {
      StructVector columns = (StructVector) reader.getVectorSchemaRoot().getVector("columns");
      for (int number = 0; number < names.size(); number++) {
        Column column = STORED.columns().get(number);
        Values returned = new Values(column.type());
        ArrowValues.read(((ListVector) columns.getChild(column.name())).getDataVector(), returned);
        assertThat(returned.asList()).as(column.name()).isEqualTo(STORED.values(number).asList());
      }
    }
  }

  @Test
  void aValueThatWasSelectedAsJsonMatchesItsRowAsAParameter() throws IOException {
    String ids = "'k': 1, 'recall': 1, 'ids': " + IntStream.range(0, 30).boxed().toList();
    for (Column column : STORED.columns()) {
      if (column.type().element() == null) {
        String name = "\"" + column.name() + "\"";
        Client.Reply selected = server.ask(search("{" + ids + ", 'select': [" + name + "]}"));
        // The values go back as they were written, since a parser of JSON might round them.
        List<String> values =
            Pattern.compile(name + ": ?\\[(.*?)\\]")
                .matcher(selected.body())
                .results()
                .map(value -> value.group(1))
                .toList();
        String filter =
            ", 'where': '`" + column.name() + "` <=> :p', 'queryParams': {'p': " + values + "}";

        Client.Reply matched =
            server.ask(search("{" + ids + filter + ", 'select': [" + name + "]}"));

        assertThat(matched.body()).as(column.name()).isEqualTo(selected.body());
      }
    }
  }

  /** Each query is a stored row with its own value, which finds that row unless it is null. */
  @Test
  void aColumnOfAnyScalarTypeBindsAParameter() throws IOException {
    for (int number = 0; number < STORED.columns().size(); number++) {
      Values values = STORED.values(number);
      if (values.type().element() == null) {
        String name = STORED.columns().get(number).name();
        String fields = "{'k': 1, 'recall': 1, 'where': '`" + name + "` = query.own'}";
        byte[] request = stream(fields, vectors(Indexes.ROWS), column("own", values));
        JsonNode results = client.searchInArrow(request, AS_JSON).json().get("results");
        for (int row = 0; row < values.size(); row++) {
          assertThat(results.get(row).get("ids"))
              .as(name)
              .hasToString(values.isNull(row) ? "[]" : "[" + row + "]");
        }
      }
    }
  }

  @Test
  void theLimitsAndChecksAreThoseOfJson() throws IOException {
    float[] good = Indexes.ROWS[0];
    Values texts = Values.of(ColumnType.STRING, List.of("a"));
    refused(413, "limit of 1000 hits", stream("{'k': 501}", vectors(good, good)));
    refused(400, "query 1: the vector has dimension 2", stream("{}", vectors(good, new float[2])));
    refused(400, "query 1: the vector is null", stream("{}", vectors(good, null)));
    refused(400, "NaN", stream("{}", vectors(new float[] {1, 2, 3, 4, 5, 6, 7, Float.NaN})));

    refused(400, "unknown field 'top_k'", stream("{'top_k': 1}", vectors(good)));
    refused(409, "label", stream("{'label': 'v2'}", vectors(good)));
    refused(400, "no part of the metadata", stream("{'id': 1}", vectors(good)));
    refused(400, "'vector' is given twice", stream("{}", vectors(good), vectors(good)));
    refused(400, "must hold lists of numbers", stream("{}", column("vector", texts)));
    refused(400, "neither vector nor vectors", stream("{}", column("embedding", texts)));
    refused(
        400,
        "'note', which where does not read",
        stream("{}", vectors(good), column("note", texts)));
    refused(400, "not an Arrow IPC stream", new byte[] {'A', 'R', 'R', 'O', 'W', '1'});
    byte[] whole = stream("{}", vectors(good));
    refused(400, "ends too soon", Arrays.copyOf(whole, whole.length - 12));
  }

  @Test
  void aListThatWouldFillTheHeapIsRefusedBeforeItIsRead() throws IOException {
    ByteBuffer body = ByteBuffer.wrap(stream("{}", vectors(new float[8]), bytes(1_500_000)));

    assertThatThrownBy(
            () -> ArrowRequest.read(body, new SearchFields(10, body.remaining(), bytes -> {})))
        .hasMessageContaining("too many values");
  }

  @Test
  void aDamagedStreamNeverFailsTheServer() throws IOException {
    Values tags =
        Values.of(ColumnType.list(ColumnType.STRING), List.of(List.of("a", "007"), List.of("é")));
    byte[] whole =
        stream(
            "{'where': 'string IN :tags'}",
            vectors(Indexes.ROWS[0], Indexes.ROWS[1]),
            column("tags", tags));
    assertThat(client.searchInArrow(whole).status()).isEqualTo(200);
    Random random = new Random(1);
    for (int at = 0; at < whole.length; at++) {
      byte[] damaged = whole.clone();
      damaged[at] = (byte) (random.nextBoolean() ? 0x7f : random.nextInt());
      Client.Reply reply = client.searchInArrow(damaged);
      assertThat(reply.status()).as(reply.body()).isIn(200, 400, 413);
    }
  }

  private static void refused(int status, String cause, byte[] stream) throws IOException {
    client.searchInArrow(stream).refused(status, cause);
  }

  private static ArrowStreamReader read(Client.Reply reply) throws IOException {
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    ArrowStreamReader reader =
        new ArrowStreamReader(new ByteArrayInputStream(reply.bytes()), MEMORY);
    assertThat(reader.loadNextBatch()).isTrue();
    return reader;
  }

  private static FieldVector vectors(float[]... rows) {
    ListVector lists = ListVector.empty("vector", MEMORY);
    Float4Vector values =
        lists
            .<Float4Vector>addOrGetVector(FieldType.nullable(MinorType.FLOAT4.getType()))
            .getVector();
    for (int row = 0; row < rows.length; row++) {
      if (rows[row] != null) {
        int at = lists.startNewValue(row);
        for (float value : rows[row]) {
          values.setSafe(at++, value);
        }
        lists.endValue(row, rows[row].length);
      }
    }
    lists.setValueCount(rows.length);
    return lists;
  }

  /** One list of so many bytes, each of which is an object once it is read. */
  private static FieldVector bytes(int count) {
    ListVector lists = ListVector.empty("p", MEMORY);
    lists.addOrGetVector(FieldType.nullable(MinorType.TINYINT.getType()));
    lists.startNewValue(0);
    lists.endValue(0, count);
    lists.setValueCount(1);
    return lists;
  }

  private static FieldVector column(String name, Values values) {
    FieldVector vector = ArrowValues.field(new Column(name, values.type())).createVector(MEMORY);
    ArrowValues.write(values, vector);
    return vector;
  }

  /** Single quotes in the fields stand for double ones. */
  private static byte[] stream(String fields, FieldVector... columns) throws IOException {
    Schema schema =
        new Schema(
            Arrays.stream(columns).map(FieldVector::getField).toList(),
            Map.of("octex", fields.replace('\'', '"')));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot batch =
            new VectorSchemaRoot(schema, List.of(columns), columns[0].getValueCount());
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }
}

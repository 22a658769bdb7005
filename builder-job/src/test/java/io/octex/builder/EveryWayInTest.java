package io.octex.builder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.builder.input.DatasetChanges;
import io.octex.builder.upsert.FileUpsert;
import io.octex.files.column.Columns;
import io.octex.format.Manifest;
import io.octex.format.tables.RowsFile;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.Hits;
import io.octex.lattice.testing.EveryColumn;
import io.octex.runtime.Answer;
import io.octex.runtime.Filter;
import io.octex.runtime.IndexUpdater;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.SearchOptions;
import io.octex.runtime.Upsert;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A value is the same by every way in. The rows hold each type's edges, and random values. */
class EveryWayInTest {
  private static final int ROWS = 60;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ColumnBlock VALUES = draw(new Random(25));

  @TempDir static Path folder;
  private static Path index;
  private static Manifest live;

  @BeforeAll
  static void buildFromCsv() throws IOException {
    index = folder.resolve("index");
    List<String> typed = VALUES.columns().stream().map(c -> c.name() + ":" + c.type()).toList();
    Builds.tiny(
        csv().toString(),
        index,
        Builds.TINY.withTargetRecall(1).withVectorColumn("vector").withColumns(typed));
    live = Builds.soundLive(index).manifest();
  }

  @Test
  void inFilesOfEachFormatAndInADataset() throws IOException {
    Dataset<Row> dataset = dataset();
    Path parquet = folder.resolve("parquet");
    dataset.write().parquet(parquet.toString());
    Columns named = new Columns("id", "vector");

    for (Path input : List.of(csv(), json(), arrow(), parquet)) {
      ColumnBlock read =
          FileUpsert.read(input.toString(), named, live, new Configuration()).rows().columns();
      assertSame(input, read::values);
    }
    assertSame(
        "Dataset", DatasetChanges.collect(dataset, named, null, live).rows().columns()::values);
  }

  @Test
  void inABuildAnUpsertAndAParameter() throws IOException {
    assertStored("build", 0);

    List<UnaryOperator<Object>> forms =
        List.of(value -> value, EveryWayInTest::asInJson, EveryWayInTest::asText);
    for (int form = 0; form < forms.size(); form++) {
      long first = (form + 1L) * ROWS;
      Upsert upsert = Upsert.of(LongStream.range(first, first + ROWS).toArray(), vectors(first));
      for (Column column : VALUES.columns()) {
        upsert = upsert.withColumn(column.name(), mapped(values(column), forms.get(form)));
      }
      new IndexUpdater(index.toString()).upsert(upsert);
      assertStored("upsert " + form, first);
    }

    try (OctexIndex open = Builds.open(index)) {
      for (Column column : VALUES.columns()) {
        for (int form = 0; column.type().element() == null && form < forms.size(); form++) {
          Filter same =
              Filter.where("`" + column.name() + "` <=> :p")
                  .bindEach("p", mapped(values(column), forms.get(form)));
          Hits hits = open.search(vectors(0), SearchOptions.k(1).withFilter(same)).hits();
          assertThat(IntStream.range(0, ROWS))
              .as("rows that %s in form %d does not find", column, form)
              .filteredOn(row -> hits.count(row) == 0 || hits.id(row, 0) != row)
              .isEmpty();
        }
      }
    }
  }

  private static void assertStored(String way, long first) throws IOException {
    try (OctexIndex open = Builds.open(index)) {
      List<String> names = VALUES.columns().stream().map(Column::name).toList();
      Answer answer = open.search(vectors(first), SearchOptions.k(1).withSelect(names));
      assertSame(way, answer.columns()::get);
    }
  }

  private static void assertSame(Object way, Function<String, Values> found) {
    for (Column column : VALUES.columns()) {
      assertThat(found.apply(column.name()).asList())
          .as("%s by %s", column, way)
          .isEqualTo(values(column));
    }
  }

  private static List<Object> values(Column column) {
    return VALUES.values(column.name()).asList();
  }

  private static float[][] vectors(long first) {
    return LongStream.range(first, first + ROWS)
        .mapToObj(id -> new float[] {id})
        .toArray(float[][]::new);
  }

  private static List<Object> mapped(List<?> values, UnaryOperator<Object> form) {
    return values.stream().map(value -> value == null ? null : form.apply(value)).toList();
  }

  /** As a client holds what it has read from JSON, which has neither floats nor times. */
  private static Object asInJson(Object value) {
    return value instanceof Float real
        ? Double.valueOf(real.toString())
        : value instanceof Temporal ? value.toString() : value;
  }

  private static Object asText(Object value) {
    return value instanceof List<?> list ? mapped(list, EveryWayInTest::asText) : value.toString();
  }

  private static Path csv() throws IOException {
    StringBuilder text = new StringBuilder("id,vector");
    VALUES.columns().forEach(column -> text.append(',').append(column.name()));
    for (int row = 0; row < ROWS; row++) {
      text.append("\n" + row + ",[" + row + "]");
      for (Column column : VALUES.columns()) {
        Object value = values(column).get(row);
        String field =
            value instanceof List ? JSON.writeValueAsString(value) : String.valueOf(value);
        text.append(value == null ? "," : ",\"" + field.replace("\"", "\"\"") + "\"");
      }
    }
    return Files.writeString(folder.resolve("rows.csv"), text);
  }

  private static Path json() throws IOException {
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      Map<String, Object> fields = new HashMap<>(Map.of("id", row, "vector", List.of(row)));
      for (Column column : VALUES.columns()) {
        Object value = values(column).get(row);
        fields.put(column.name(), value instanceof Temporal ? value.toString() : value);
      }
      lines.add(JSON.writeValueAsString(fields));
    }
    return Files.write(folder.resolve("rows.jsonl"), lines);
  }

  private static Path arrow() throws IOException {
    List<Column> columns = new ArrayList<>(List.of(new Column("id", ColumnType.INT64)));
    List<Values> values =
        new ArrayList<>(
            List.of(Values.of(ColumnType.INT64, IntStream.range(0, ROWS).boxed().toList())));
    columns.addAll(VALUES.columns());
    VALUES.columns().forEach(column -> values.add(VALUES.values(column.name())));
    Path file = folder.resolve("rows.arrow");
    try (OutputStream out = Files.newOutputStream(file)) {
      RowsFile.write(out, new RowsFile.Table(1, new float[ROWS], new ColumnBlock(columns, values)));
    }
    return file;
  }

  /**
   * Each column has another type than the index's where it can, and is text where Spark has none.
   */
  private static Dataset<Row> dataset() {
    StringBuilder schema = new StringBuilder("id bigint, vector array<float>");
    List<List<Object>> rows = new ArrayList<>();
    LongStream.range(0, ROWS).forEach(id -> rows.add(new ArrayList<>(List.of(id, List.of(1f)))));
    for (Column column : VALUES.columns()) {
      ColumnType type = column.type();
      Map.Entry<String, UnaryOperator<Object>> form =
          switch (type.kind()) {
            case BOOLEAN -> Map.entry("boolean", value -> value);
            case FLOAT, DOUBLE -> Map.entry("double", EveryWayInTest::asInJson);
            case LIST -> Map.entry("array<string>", EveryWayInTest::asText);
            case STRING, DATE, TIMESTAMP -> Map.entry("string", EveryWayInTest::asText);
            case TIMESTAMP_NTZ ->
                type.scale() == 6
                    ? Map.entry("timestamp_ntz", value -> value)
                    : Map.entry("string", EveryWayInTest::asText);
            default -> Map.entry("decimal(38,10)", value -> new BigDecimal(value.toString()));
          };
      schema.append(", `" + column.name() + "` " + form.getKey());
      List<Object> values = mapped(values(column), form.getValue());
      IntStream.range(0, ROWS).forEach(row -> rows.get(row).add(values.get(row)));
    }
    return Builds.shared()
        .createDataFrame(
            rows.stream().map(row -> RowFactory.create(row.toArray())).toList(),
            StructType.fromDDL(schema.toString()));
  }

  private static ColumnBlock draw(Random random) {
    ColumnBlock block = EveryColumn.rows(ROWS / 3, random.nextLong());
    for (Column column : block.columns()) {
      Values values = block.values(column.name());
      while (values.size() < ROWS) {
        addRandom(values, random);
      }
    }
    return block;
  }

  private static void addRandom(Values values, Random random) {
    ColumnType type = values.type();
    long bits = random.nextLong();
    switch (type.kind()) {
      case BOOLEAN -> values.addBool(bits < 0);
      case FLOAT -> values.addReal(Float.intBitsToFloat((int) bits));
      case DOUBLE -> values.addReal(Double.longBitsToDouble(bits));
      case DECIMAL ->
          values.addDecimal(
              new BigDecimal(new BigInteger(3 * type.precision(), random), type.scale()));
      case STRING -> values.addText("0" + bits % 1000 + ".10");
      case DATE -> values.addNumber(bits % 4_000_000);
      case TIMESTAMP, TIMESTAMP_NTZ -> values.addNumber(bits >> 4);
      case LIST -> {
        addRandom(values.elements(), random);
        values.endList();
      }
      default -> values.addNumber(type.isUnsigned() ? bits >>> -type.bits() : bits >> -type.bits());
    }
  }
}

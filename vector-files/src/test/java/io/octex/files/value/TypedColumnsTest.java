package io.octex.files.value;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.columns;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.openWith;
import static io.octex.files.TestFiles.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.files.column.ValueRequest;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.data.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns of the formats that state their types. */
class TypedColumnsTest {
  private static final String VECTOR = "repeated float vector;";
  private static final List<String> EVERY_TYPE =
      List.of(
          "bool boolean [true, false, null]",
          "i8 int8 [-128, 127, null]",
          "i64 int64 [-9223372036854775808, 9007199254740993, null]",
          "u8 uint8 [0, 255, null]",
          "u32 uint32 [0, 4294967295, null]",
          "u64 uint64 [0, 18446744073709551615, null]",
          "f16 float [0.5, -65504.0, null]",
          "f32 float [0.1, NaN, null]",
          "f64 double [-0.0, -Infinity, null]",
          "price decimal(10,2) [19.90, -99999999.99, null]",
          "wide decimal(38,10) [-1234567890123456789012345678.0123456789, 1.0000000000, null]",
          "text string [007, é😀, null]",
          "large string [, a, null]",
          "category string [b, a, null]",
          "token string [00000000-0000-0000-0000-000000000001, ffffffff-ffff-ffff-ffff-ffffffffffff, null]",
          "day date [0001-01-01, 1969-12-31, null]",
          "day64 date [2024-02-29, 1969-12-31, null]",
          "seconds timestamp [1969-12-31T23:59:59Z, 1970-01-01T00:00:01Z, null]",
          "nanos timestamp(9) [1969-12-31T23:59:59.999999999Z, 1970-01-01T00:00:00.000000001Z, null]",
          "local timestamp_ntz [1969-12-31T23:59:59.999, 1970-01-01T00:00:00.001, null]",
          "tags list<string> [[a, null, ], [], null]",
          "labels list<string> [[b, a], [null], null]",
          "counts list<uint64> [[18446744073709551615, null], [], null]",
          "pair list<int16> [[1, 2], [-3, 4], [null, 0]]",
          "meta.size int64 [1, null, null]");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"every.parquet", "every.arrow"})
  void everyTypeComesAsItWasSaved(String file) throws IOException {
    String[] names = EVERY_TYPE.stream().map(line -> line.split(" ", 2)[0]).toArray(String[]::new);

    assertThat(columns(fixture("columns/" + file), names)).isEqualTo(EVERY_TYPE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"every.parquet", "every.arrow"})
  void whatCannotBeStoredIsRefusedByName(String file) {
    Path input = fixture("columns/" + file);

    for (String name : List.of("blob", "clock", "map", "matrix", "vector")) {
      assertRefused(
          () -> openWith(input, name), "column '" + name + "' has the type", "cannot be stored");
    }
    assertRefused(() -> openWith(input, "meta"), "'meta' is a struct", "meta.size");
    assertRefused(() -> openWith(input, "prize"), "there is no column 'prize'", "price (decimal");
  }

  @Test
  void aColumnOfNullsInQueriesFitsAnyPredicate() throws IOException {
    Columns nulls = Columns.AUTOMATIC.withValues(List.of("note", "blank"));
    String file = fixture("columns/differing/1.parquet").toString();

    ColumnBlock read =
        TestFiles.read(VectorFiles.openQueries(file, nulls, TestFiles.HADOOP)).columns();

    assertThat(read.columns()).extracting(Column::type).containsOnly(ColumnType.STRING);
    assertThat(read.values("blank").asList()).containsOnlyNulls().hasSize(1);
  }

  @Test
  void filesThatDifferGetATypeThatHoldsThemAll() throws IOException {
    assertThat(
            columns(
                fixture("columns/differing"),
                "count",
                "stock",
                "note",
                "blank",
                "tags",
                "at",
                "later",
                "size"))
        .containsExactly(
            "count int64 [1, 1099511627776]",
            "stock double [3.0, 2.5]",
            "note string [null, new]",
            "blank string [null, new]",
            "tags list<string> [[], [a]]",
            "at timestamp_ntz(9) [1970-01-01T00:00:00.000001, 1970-01-01T00:00:00.000000001]",
            "later boolean [null, true]",
            "size decimal(20,0) [-1, 18446744073709551615]");
  }

  @Test
  void filesThatNoTypeHoldsAreRefusedUnlessOneIsChosen() throws IOException {
    Path input = fixture("columns/differing");

    assertRefused(
        () -> openWith(input, "zip"),
        "2.parquet: has 'zip' as string, but",
        "1.parquet has it as int64",
        "zip:string");
    assertThat(columns(input, "zip:string")).containsExactly("zip string [12345, 00123]");
  }

  @Test
  void aChosenTypeTakesOnlyWhatItHoldsExactly() throws IOException {
    Path input =
        writeParquet(
            folder.resolve("a.parquet"),
            VECTOR + "required double a; required double b;",
            3,
            (row, i) ->
                row.append("vector", 1f)
                    .append("a", List.of(19.99, 0.125, 7.0).get(i))
                    .append("b", List.of(0.1, 1.0, 1.0 / 3).get(i)));

    assertThat(columns(input, "a:decimal(4, 2)", "b:float"))
        .containsExactly(
            "a decimal(4,2) [19.99]",
            "b float [0.1]",
            "row 1: column 'a' holds 0.125, which does not fit decimal(4,2)",
            "row 2: column 'b' holds 0.3333333333333333, which does not fit float");
  }

  @Test
  void nanosecondsInSparksOwnTimestampAreNeverDropped() throws IOException {
    Path input = fixture("columns/int96.parquet");

    assertThat(columns(input, "at"))
        .containsExactly(
            "at timestamp [1969-12-31T23:59:59.999999Z]",
            "row 1: column 'at' holds 1970-01-01T00:00:00.000000001Z, which does not fit timestamp");
    assertThat(columns(input, "at:timestamp(9)"))
        .containsExactly(
            "at timestamp(9) [1969-12-31T23:59:59.999999Z, 1970-01-01T00:00:00.000000001Z]");
  }

  @Test
  void anEarlyDateInSparksLegacyCalendarIsABadRow() throws IOException {
    Path input =
        writeParquet(
            folder.resolve("a.parquet"),
            VECTOR + "required int32 day (DATE);",
            2,
            (row, i) -> row.append("vector", 1f).append("day", -719_164 * i),
            file -> file.withExtraMetaData(Map.of("org.apache.spark.legacyDateTime", "")));

    assertThat(columns(input, "day"))
        .hasSize(2)
        .startsWith("day date [1970-01-01]")
        .last()
        .asString()
        .contains("legacy calendar");
  }

  @Test
  void aValueThatIsTooLargeOrNotTextIsABadRow() throws IOException {
    List<byte[]> texts =
        List.of(
            new byte[Limits.MAX_VALUE_BYTES],
            new byte[Limits.MAX_VALUE_BYTES + 1],
            new byte[] {'a', (byte) 0xc3},
            new byte[0]);
    Path input =
        writeParquet(
            folder.resolve("a.parquet"),
            VECTOR + "required binary text (STRING); repeated int32 list;",
            4,
            (row, i) -> {
              row.append("vector", 1f).append("text", Binary.fromConstantByteArray(texts.get(i)));
              IntStream.range(0, Limits.MAX_VALUE_BYTES / Long.BYTES + i / 3)
                  .forEach(element -> row.append("list", 0));
            });

    TestFiles.Rows rows = TestFiles.read(openWith(input, "text", "list"));

    assertThat(rows.ids()).containsExactly("0");
    assertThat(rows.faults())
        .containsExactly(
            "row 1: column 'text' holds a value of more than 1,048,576 bytes",
            "row 2: column 'text' holds text that is not valid UTF-8",
            "row 3: column 'list' holds a value of more than 1,048,576 bytes");
  }

  @Test
  void longTextMakesBlocksOfFewRows() throws IOException {
    Path input =
        writeParquet(
            folder.resolve("a.parquet"),
            VECTOR + "required binary text (STRING);",
            100,
            (row, i) -> row.append("vector", 1f).append("text", "x".repeat(100_000)));

    TestFiles.Rows rows = TestFiles.read(openWith(input, "text"));

    assertThat(rows.blocks()).isEqualTo(3);
    assertThat(rows.ids()).hasSize(100).endsWith("99");
  }

  @Test
  void hdf5DatasetsWithAnEntryForEachVectorAreColumns() throws IOException {
    Path input = fixture("columns/every.h5");

    assertThat(columns(input, "bool", "i8", "u32", "u64", "f32", "f64", "fixed", "meta.text"))
        .containsExactly(
            "bool boolean [true, false]",
            "i8 int8 [-128, 127]",
            "u32 uint32 [0, 4294967295]",
            "u64 uint64 [0, 18446744073709551615]",
            "f32 float [0.1, NaN]",
            "f64 double [-0.0, 0.1]",
            "fixed string [a, bb]",
            "meta.text string [007, é]");
    assertRefused(() -> openWith(input, "short"), "does not have a value for each row");
    assertRefused(() -> openWith(input, "vector"), "cannot be stored");
  }

  @Test
  void requestsHaveLimits() {
    assertRefused(() -> Columns.AUTOMATIC.withValues(List.of("a", "A")), "'A' is named twice");
    assertRefused(() -> Columns.AUTOMATIC.withValues(List.of("")), "length of a column's name");
    assertRefused(() -> Columns.AUTOMATIC.withValues(List.of("a\nb")), "cannot be printed");
    assertRefused(
        () -> Columns.AUTOMATIC.withValues(IntStream.range(0, 65).mapToObj(i -> "c" + i).toList()),
        "between 0 and 64, not 65");
    assertThat(ValueRequest.parse("dc:title")).isEqualTo(new ValueRequest("dc:title", null));
  }
}

package io.octex.files.ids;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.writeParquet;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdFilesTest {
  @TempDir Path folder;

  @Test
  void readsTextHoweverItWasSaved() throws IOException {
    assertThat(load(text("\ufeff7\r\n\r\n -3 \r9007199254740993"), IdType.INT64))
        .containsExactly("7", "-3", "9007199254740993");
    assertThat(load(text("18446744073709551615\n"), IdType.UINT64))
        .containsExactly("18446744073709551615");
    assertThat(load(text("\ufeff007\r\nnaïve, 書\n \n"), IdType.STRING))
        .containsExactly("007", "naïve, 書");
    assertThat(load(text(""), IdType.STRING)).isEmpty();
  }

  @Test
  void refusesTextThatCouldMissItsIds() throws IOException {
    assertRefused(() -> load(text("1\n\n1.23E+11"), IdType.INT64), "ids.txt, line 3", "1.23E+11");
    for (String code : List.of("003", "+3", "3e0", "-0", "03.0")) {
      assertRefused(
          () -> load(text(code), IdType.INT64), "'" + code + "' is not written as an integer");
      assertRefused(() -> load(text("id,a\n" + code + ",x"), IdType.UINT64), code);
    }
    assertRefused(() -> load(text("-1"), IdType.UINT64), "-1 does not fit uint64");
    assertRefused(() -> load(text("9223372036854775808"), IdType.INT64), "does not fit int64");
    assertRefused(() -> load(text("a \n"), IdType.STRING), "line 1", "spaces or quotes");
    assertRefused(() -> load(text("\"a\""), IdType.STRING), "spaces or quotes");
    assertRefused(() -> load(text("'a'"), IdType.STRING), "spaces or quotes");
    assertRefused(
        () -> load(writeText(folder.resolve("a.csv"), "\"a\nb\""), IdType.STRING), "a quote");
    assertRefused(() -> load(text("a\tb"), IdType.STRING), "one id a line");
    assertRefused(() -> load(text("a".repeat(1025)), IdType.STRING), "the limit is 1024");
    assertRefused(
        () -> load(writeText(folder.resolve("a.csv"), "0,a"), IdType.STRING), "separator");
    assertRefused(() -> load(writeText(folder.resolve("a.jsonl"), "{}"), IdType.STRING), "Parquet");
    Path wide = Files.writeString(folder.resolve("wide.txt"), "a", StandardCharsets.UTF_16);
    assertRefused(() -> load(wide, IdType.STRING), "wide.txt", "not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0,doc-0\n1,doc-1\n",
        "doc-0;Title\r\n",
        "0, doc-0",
        ",sku\n0,doc-0",
        "0    doc-0\n1    doc-1",
        "[\"doc-0\", \"doc-1\"]"
      })
  void refusesATableWithoutAnIdHeader(String table) {
    assertRefused(() -> load(text(table), IdType.STRING), "ids.txt", "is a table", "one id a line");
    assertRefused(() -> load(text(table), IdType.INT64), "ids.txt", "one id a line");
  }

  @Test
  void keepsIdsThatOnlyLookLikeFields() throws IOException {
    assertThat(load(text("id\na,b\nauth0|7"), IdType.STRING))
        .containsExactly("id", "a,b", "auth0|7");
    assertThat(load(text("Smith, John"), IdType.STRING)).containsExactly("Smith, John");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id\n7\n9\n",
        ",id\n0,7\n1,9",
        "\ufeffID;title\r\n7;a, b\r\n\r\n9;\"c\r\nd\"\r\n",
        "\"title\"\t\"_id\"\n\"a\"\t\"7\"\n#b\t9\n"
      })
  void readsTheIdColumnOfACsv(String table) throws IOException {
    for (IdType type : IdType.values()) {
      assertThat(load(writeText(folder.resolve("ids.csv"), table), type)).containsExactly("7", "9");
    }
    assertThat(load(text(table), IdType.INT64)).containsExactly("7", "9");
  }

  @Test
  void refusesACsvRowThatCouldMissItsId() throws IOException {
    Path lone = writeText(folder.resolve("ids.csv"), "id\n\"a,b\"\n0,doc-0\n");
    assertRefused(() -> load(lone, IdType.STRING), "line 3", "2 fields");
    assertRefused(() -> load(text("id,a\n1,x\n,y"), IdType.STRING), "line 3", "the id is null");
    assertRefused(() -> load(text("a,id\nx,y,1"), IdType.STRING), "line 2", "3 fields");
    assertRefused(() -> load(text("a,id\nx, 1"), IdType.STRING), "line 2", "spaces");
    assertRefused(() -> load(text("id,a\n1,\"x\n2,y\n"), IdType.STRING), "never closed");
    assertRefused(() -> load(text("id,_id\n1,2"), IdType.STRING), "the columns are");
  }

  @Test
  void readsWholeFloatsAndParquetWithoutAnExtension() throws IOException {
    assertThat(load(text("7.0"), IdType.INT64)).containsExactly("7");
    Path file =
        writeParquet(
            folder.resolve("000000_0"), "required double id;", 1, (row, i) -> row.add(0, 7.0));
    assertThat(load(file, IdType.INT64)).containsExactly("7");
    assertRefused(() -> load(file, IdType.STRING), "string ids", "id (double)");
  }

  @Test
  void readsAFolderOfParquetAsTheIndexsType() throws IOException {
    writeParquet(
        folder.resolve("a.parquet"), "required int32 doc;", 2, (row, i) -> row.add("doc", i));
    writeParquet(
        folder.resolve("b.parquet"),
        "required int32 rank; required binary ID (STRING);",
        1,
        (row, i) -> row.append("rank", 1).append("ID", "9"));
    for (IdType type : IdType.values()) {
      assertThat(load(folder, type)).containsExactly("0", "1", "9");
    }
  }

  @Test
  void refusesParquetWithoutClearIds() throws IOException {
    Path two =
        writeParquet(
            folder.resolve("a.parquet"), "optional int32 a; optional int32 b;", 1, (row, i) -> {});
    assertRefused(() -> load(two, IdType.INT64), "a.parquet", "a (int32), b (int32)");
    Path none = writeParquet(folder.resolve("b.parquet"), "optional int32 id;", 1, (row, i) -> {});
    assertRefused(() -> load(none, IdType.INT64), "b.parquet, row 0: the id is null");
  }

  private Path text(String contents) throws IOException {
    return writeText(folder.resolve("ids.txt"), contents);
  }

  private static List<String> load(Path file, IdType type) throws IOException {
    Ids ids = IdFiles.read(file.toString(), type, HADOOP);
    assertThat(ids.type()).isEqualTo(type);
    return IntStream.range(0, ids.size()).mapToObj(ids::text).toList();
  }
}

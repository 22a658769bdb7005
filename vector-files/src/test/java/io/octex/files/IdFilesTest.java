package io.octex.files;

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
    assertRefused(() -> load(two, IdType.INT64), "a.parquet", "a, b");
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

package io.octex.files.formats.json;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertNumbered;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadConstraints;
import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.lattice.data.IdType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
  private static final String FIRST = "{'id': 9007199254740993, 'v': [1, 2.5]}";
  private static final String SECOND = "{'x': {'id': [1]}, 'v': [-3e0, NaN], 'id': 2}";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s\n%s\n",
        "%s\n%s",
        "\ufeff%s\r\n%s\r\n",
        "%s\r%s",
        "[%s,%s]",
        "\ufeff[\r\n  %s,\r\n  %s\r\n]\r\n",
        "\ufeff\n \t%s \n\n\ufeff%s\n\n "
      })
  void readsLinesHoweverTheyWereSaved(String layout) throws IOException {
    assertBothRows(write("base.jsonl", layout.formatted(FIRST, SECOND)));
  }

  @ParameterizedTest
  @CsvSource({"jsonl.gz, gz", "json.bz2, bzip2", "ndjson.zst, zstd"})
  void readsEveryMemberOfACompressedFile(String extension, String codec)
      throws IOException, CompressorException {
    Path file = Files.createFile(folder.resolve("base." + extension));
    for (String line : List.of(FIRST, SECOND)) {
      try (OutputStream member =
          new CompressorStreamFactory()
              .createCompressorOutputStream(
                  codec, Files.newOutputStream(file, StandardOpenOption.APPEND))) {
        member.write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
      }
    }
    assertBothRows(file);

    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 6));
    assertRefused(() -> open(file), "cut off");
  }

  @Test
  void findsUnsignedIdsAnywhereInTheInput() throws IOException {
    write("a.jsonl", FIRST);
    write("b.jsonl", (FIRST + "\n").repeat(500) + "{'id': 18446744073709551615, 'v': [1, 2]}");
    assertThat(open(folder).idType()).isEqualTo(IdType.UINT64);
    assertThat(read(folder).ids()).startsWith("9007199254740993").endsWith("18446744073709551615");

    write("c.jsonl", "{'id': -1, 'v': [1, 2]}");
    assertRefused(() -> open(folder), "c.jsonl: has int64 ids", "b.jsonl has uint64 ids");
  }

  @Test
  void reportsBadLinesAndKeepsPositions() throws IOException {
    Path file =
        write(
            "base.jsonl",
            """
            {'id': null, 'v': [1, 2]}
            {'id': 1, 'v': [1, 1e999]}

            {'id': 2, 'v': [1, 'NaN']}
            {'id': 3, 'v': null}
            {'id': 4}
            {'id': 5, 'v': [1,
            {'id': 6, 'v': [1, 2], 'v': [3, 4]}
            {'id': 7, 'v': [1, 2]} {'id': 8, 'v': [1, 2]}
            {'id': 9.5, 'v': [1, 2]}
            {'id': 18446744073709551616, 'v': [1, 2]}
            {'v': [1, 2]}
            {'id': 12, 'v': [1, -Infinity]}
            """);
    assertThat(read(file).values()).containsExactly(1, Float.NEGATIVE_INFINITY);
    assertThat(read(file).faults())
        .containsExactly(
            "line 1: the id is null",
            "id 1: the vector holds 1e999, which is too large for float32",
            "id 2: the vector holds the string \"NaN\" at position 1",
            "id 3: the vector is null",
            "id 4: the line has no 'v'",
            "line 7: the line is not valid JSON: Unexpected end-of-input within/between Array entries",
            "line 8: the line is not valid JSON: Duplicate field 'v'",
            "line 9: the line goes on after its JSON object",
            "line 10: the id is 9.5, not a 64-bit integer or a string",
            "line 11: the id is 18446744073709551616, not a 64-bit integer or a string",
            "line 12: the line has no 'id'");
    assertThat(read(VectorFiles.open(file.toString(), Columns.POSITIONS, HADOOP)).ids())
        .containsExactly("0", "8", "9", "10", "11");
  }

  @Test
  void cutsALargeFileBetweenLines() throws IOException {
    String padding = " ".repeat(40_000);
    Path file =
        write(
            "large.jsonl",
            IntStream.range(0, 1000)
                .mapToObj(i -> "{'v': [" + i + "]}" + padding + "\r\n\r\n")
                .collect(Collectors.joining()));
    assertNumbered(open(file), 1000);
  }

  @Test
  void reportsTheBadEntriesOfAnArray() throws IOException {
    Path file =
        write(
            "base.json",
            """
            [{'id': 1.0, 'v': [1, 2], 'more': {'id': ['a']}},
             [5, 6],
             {'id': 2, 'v': [1, {'element': 2, 'unit': {'a': 1}}]},
             {'id': 9007199254740992.0, 'v': [1, 2]},
             {'id': 1.2E7, 'v': '[3, 4]'}]
            """);
    assertThat(read(file).ids()).containsExactly("1", "12000000");
    assertThat(read(file).values()).containsExactly(1, 2, 3, 4);
    assertThat(read(file).faults())
        .containsExactly(
            "line 2: the entry is not a JSON object",
            "id 2: the vector holds an object at position 1",
            "line 4: the id is 9007199254740992.0, not a 64-bit integer or a string");
  }

  @Test
  void refusesAnArrayThatIsNotWhole() {
    String array = "[" + FIRST + "," + SECOND + "]";
    for (int length = 2; length < array.length(); length++) {
      String cut = array.substring(0, length);
      assertRefused(() -> open(write("a.json", cut)), "cut off");
    }
    assertRefused(() -> open(write("a.json", array + array)), "goes on after its JSON array");
    assertRefused(() -> open(write("a.json", "[]")), "no rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'columns': ['v'], 'index': [0, 1], 'data': [[[1.5]], [[2.5]]]}",
        "{'id': {'0': 7, '1': 8}, 'v': {'0': [1.5], '1': [2.5]}}"
      })
  void refusesAWholeFrameInOneObject(String frame) {
    assertRefused(() -> open(write("a.json", frame)), "orient=\"records\"");
  }

  @Test
  void refusesWhatIsNotJsonLines() throws IOException {
    assertRefused(() -> open(write("a.jsonl", "\n")), "no rows");
    assertRefused(() -> open(write("a.json", "[[1, 2]]")), "line 1", "not a JSON object");
    assertRefused(
        () -> open(write("a.json", "{\n  'v': [1]\n}\n")), "each line must be one object");
    assertRefused(
        () -> open(write("a.jsonl", FIRST + "\n{'id': 2, 'v': [1")), "cut off", "line, 2");
    assertRefused(() -> open(write("a.jsonl", FIRST + "\n{'id': 'b'}")), "line 2 mixes string ids");
    Path wide =
        Files.writeString(folder.resolve("a.jsonl"), "{\"v\": [1]}\n", StandardCharsets.UTF_16);
    assertRefused(() -> open(wide), "UTF-8");
  }

  @Test
  void readsALineWithMoreTextThanJacksonHoldsInAString() throws IOException {
    String text = "x".repeat(StreamReadConstraints.DEFAULT_MAX_STRING_LEN + 1);
    assertBothRows(
        write("base.jsonl", FIRST.replace("{", "{'text': '" + text + "', ") + "\n" + SECOND));
  }

  private static void assertBothRows(Path file) throws IOException {
    TestFiles.Rows rows = read(file);
    assertThat(rows.ids()).containsExactly("9007199254740993", "2");
    assertThat(rows.values()).containsExactly(1, 2.5f, -3, Float.NaN);
    assertThat(rows.badRows()).isEmpty();
  }

  private Path write(String name, String singleQuoted) throws IOException {
    return writeText(folder.resolve(name), singleQuoted.replace('\'', '"'));
  }
}

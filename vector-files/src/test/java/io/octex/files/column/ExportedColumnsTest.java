package io.octex.files.column;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.fixture;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeParquet;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import io.octex.files.VectorInput;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nested columns, vectors as text and floats as ids, in each format that has columns. */
class ExportedColumnsTest {
  @TempDir Path folder;

  @Test
  void readsNestedParquet() throws IOException {
    Path file =
        writeParquet(
            folder.resolve("a.parquet"),
            """
            repeated float bbox;
            optional group item {
              optional int64 id;
              optional group embedding { repeated group list { optional float element; } }
            }
            """,
            3,
            (row, i) -> {
              row.add("bbox", 0.5f);
              if (i != 1) {
                Group vector = row.addGroup("item").append("id", 1000L + i).addGroup("embedding");
                vector.addGroup("list").add("element", (float) i);
                vector.addGroup("list").add("element", 9f);
              }
            });
    assertRefused(() -> open(file), "bbox (list of float), item.embedding (list of float)");
    assertRefused(() -> open(file, null, "item.embedding"), "could be in item.id (int64)");

    VectorInput input = open(file, "Item.ID", "item.embedding.list.element");
    assertThat(input.vectorColumn()).isEqualTo("item.embedding");
    assertThat(input.idColumn()).isEqualTo("item.id");
    assertThat(read(input).ids()).containsExactly("1000", "1002");
    assertThat(read(input).values()).containsExactly(0, 9, 2, 9);
    assertThat(read(input).faults()).containsExactly("row 1: the vector is null");
  }

  @Test
  void readsNestedArrow() throws IOException {
    Path file = fixture("nested.arrow");
    assertRefused(() -> open(file), "item.embedding (list of float64), bbox");
    TestFiles.Rows rows = read(open(file, "item.id", "item.embedding"));
    assertThat(rows.ids()).containsExactly("7");
    assertThat(rows.values()).containsExactly(200, 201, 202);
    assertThat(rows.faults())
        .containsExactly("row 1: the vector is null", "row 2: the id 9.5 is not a whole number");
  }

  @Test
  void readsNestedJson() throws IOException {
    Path file =
        json(
            """
            {'meta': {'id': 7}, 'v': {'list': [{'element': 1.5}, {'element': 2}]}}
            {'meta': {'id': 8}, 'v': null}
            """);
    assertRefused(
        () -> open(file), "could be in meta.id (integer)", OptionName.ID_COLUMN.toString());
    VectorInput input = open(file, "meta.id", null);
    assertThat(input.vectorColumn()).isEqualTo("v");
    assertThat(read(input).ids()).containsExactly("7");
    assertThat(read(input).values()).containsExactly(1.5f, 2);
    assertThat(read(input).faults()).containsExactly("id 8: the line has no 'v.list'");
  }

  @Test
  void prefersATopLevelNameThatHoldsADot() throws IOException {
    Path file = json("{'a': {'b': [1]}, 'a.b': [2]}");
    assertThat(read(open(file, null, "a.b")).values()).containsExactly(2);
  }

  @Test
  void takesAnEmbeddingInTextOverTokens() throws IOException {
    for (Path file :
        new Path[] {
          textBesideTokens("text_embedding", "[0.5, 2]"),
          json("{'input_ids': [101, 7], 'text_embedding': '[0.5, 2]'}"),
          writeText(folder.resolve("a.csv"), "input_ids;text_embedding\n[101, 7];[0.5, 2]")
        }) {
      assertThat(open(file).vectorColumn()).isEqualTo("text_embedding");
      assertThat(open(file).idColumn()).isNull();
      assertThat(read(file).values()).containsExactly(0.5f, 2);
    }
  }

  @Test
  void doesNotTakeTokensBesideOtherNumbersInText() {
    assertRefused(
        () -> open(textBesideTokens("clip", "[0.5,2]")),
        "input_ids (list of int32), clip (list of floats as text)");
    for (String text : new String[] {"[0.5 2. ]", "{0.5,2}", "[np.float32(0.5), np.float32(2)]"}) {
      assertRefused(() -> open(textBesideTokens("clip", text)), "clip (numbers as text)");
      assertRefused(() -> open(textBesideTokens("embedding", text)), "not written as [1,2,3]");
    }
    assertRefused(() -> open(textBesideTokens("text_embedding", "AAAAPw==")), "but string");
  }

  @Test
  void doesNotTakeProseForAList() throws IOException {
    Path file =
        json("{'t': '[1]', 'v': [1]}\n{'t': 'a', 'v': [2]}\n{'t': '[2] Smith', 'v': [3]}\n");
    assertThat(read(file).values()).containsExactly(1, 2, 3);
  }

  @Test
  void believesTheUserWhereTextBeginsWithNulls() throws IOException {
    Path file =
        writeParquet(
            folder.resolve("a.parquet"),
            "optional binary v (STRING);",
            201,
            (row, i) -> {
              if (i == 200) {
                row.add("v", "[1,2]");
              }
            });
    assertThat(read(open(file, null, "v")).values()).containsExactly(1, 2);
  }

  @Test
  void takesFloatsForIdsOnlyWhereTheyAreExact() throws IOException {
    double[] ids = {-3, 0x1p24 - 1, 0x1p24, 0x1p53, 0.5, Double.NaN};
    Path file =
        writeParquet(
            folder.resolve("a.parquet"),
            "required double id; required float narrow; required int64 money (DECIMAL(18,1)); repeated float v;",
            ids.length,
            (row, i) ->
                row.append("id", ids[i])
                    .append("narrow", (float) ids[i])
                    .append("money", 5L * i)
                    .append("v", 1f));
    assertThat(read(file).ids()).containsExactly("-3", "16777215", "16777216");
    assertThat(read(file).faults().get(0)).contains("may have been rounded to fit float64");
    assertThat(read(open(file, "narrow", null)).ids()).containsExactly("-3", "16777215");
    assertThat(read(open(file, "money", null)).ids()).containsExactly("0", "1", "2");
  }

  @Test
  void namesAColumnForEachDimension() throws IOException {
    Path named =
        writeText(folder.resolve("a.csv"), "id,d0,d1,d2,d3,d4,d5,d6,d7\n1" + ",0.5".repeat(8));
    assertRefused(() -> open(named), "a column for each dimension", "d0 (float) to d7", ".npy");
    Path bare = writeText(folder.resolve("b.csv"), ("-1e-3" + ",0.5".repeat(8) + "\n").repeat(2));
    assertRefused(() -> open(bare), "a column for each dimension");
  }

  private Path textBesideTokens(String name, String text) throws IOException {
    Files.deleteIfExists(folder.resolve("a.parquet"));
    return writeParquet(
        folder.resolve("a.parquet"),
        "repeated int32 input_ids; optional binary " + name + " (STRING);",
        1,
        (row, i) -> row.append("input_ids", 101).append("input_ids", 7).append(name, text));
  }

  private Path json(String singleQuoted) throws IOException {
    return writeText(folder.resolve("a.jsonl"), singleQuoted.replace('\'', '"'));
  }
}

package io.octex.files;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeFlat;
import static io.octex.files.TestFiles.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.column.Columns;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorFilesTest {
  @TempDir Path folder;

  @Test
  void numbersTheRowsOfAFolderInNaturalOrder() throws IOException {
    writeFlat(folder.resolve("day=10/emb_1.fbin"), 1, 5);
    writeFlat(folder.resolve("day=9/emb_10.FBIN"), 1, 4);
    writeParquet(
        folder.resolve("day=9/emb_2.parquet"),
        "repeated float v;",
        2,
        (row, i) -> row.add("v", 2f + i));
    writeFlat(folder.resolve("day=9/emb_1.fbin"), 1, 1);
    writeFlat(folder.resolve("day=9/empty.fbin"), 7);
    writeFlat(folder.resolve("_temporary/emb_0.fbin"), 1, -1);
    Files.createFile(folder.resolve(".emb.crc"));

    assertThat(open(folder).positional()).isTrue();
    assertThat(read(folder).values()).containsExactly(1, 2, 3, 4, 5);
    assertThat(read(folder).ids()).containsExactly("0", "1", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "set[1]", "at 12:30", "run:1", "100%25 #?", "{open"})
  void takesOddNamesLiterally(String name) throws IOException {
    Path inner = folder.resolve(name);
    Path flat = writeFlat(inner.resolve(name + ".fbin"), 1, 1);
    Path parquet =
        writeParquet(
            inner.resolve(name + ".parquet"), "repeated float v;", 1, (row, i) -> row.add("v", 2f));

    assertThat(read(flat).values()).containsExactly(1);
    assertThat(read(parquet).values()).containsExactly(2);
    assertThat(read(folder).values()).containsExactly(1, 2);
    assertThat(read(inner.resolve("*.fbin")).values()).containsExactly(1);
    assertThat(open(flat).splits().get(0).file()).isEqualTo(flat.toString());
  }

  @Test
  void takesARelativeNameWithAColonForAPath() {
    assertRefused(
        () -> open(Path.of("run:1.fbin")),
        Path.of("run:1.fbin").toAbsolutePath() + ": no such file");
  }

  @Test
  void expandsGlobs() throws IOException {
    writeFlat(folder.resolve("a/1.fbin"), 1, 1);
    writeFlat(folder.resolve("b/2.fbin"), 1, 2);
    writeFlat(folder.resolve("c/3.fbin"), 1, 3);
    writeFlat(folder.resolve("_d/4.fbin"), 1, 4);

    assertThat(read(folder.resolve("*")).values()).containsExactly(1, 2, 3);
    assertThat(read(folder.resolve("[ac]/?.fbin")).values()).containsExactly(1, 3);
    assertThat(read(folder.resolve("{b/2,a/1,a/*}.fbin")).values()).containsExactly(1, 2);
    assertThat(
            read(VectorFiles.open("file://" + folder + "/b/*", Columns.AUTOMATIC, HADOOP)).values())
        .containsExactly(2);
  }

  @Test
  void refusesLocationsWithoutVectors() throws IOException {
    assertRefused(() -> open(folder), folder.toString(), "no data files");
    assertRefused(() -> open(folder.resolve("gone.fbin")), "gone.fbin", "no such file");
    assertRefused(() -> open(folder.resolve("[a")), "[a", "no such file");
    assertRefused(() -> open(Path.of("")), "not a usable path");
    assertRefused(() -> open(writeFlat(folder.resolve("none.fbin"), 3)), "none.fbin", "no rows");
    Files.createFile(folder.resolve("notes.txt"));
    assertRefused(() -> open(folder), "notes.txt", "unknown file extension", ".parquet");
  }

  @Test
  void passesOverSideFilesButNotOverPartitions() throws IOException {
    writeFlat(folder.resolve("_day=1/a.fbin"), 1, 1);
    for (String name :
        List.of(
            "_SUCCESS", "README.md", "LICENSE", "a.fbin.crc", "b_$folder$", "dataset_info.json")) {
      TestFiles.writeText(folder.resolve(name), "not data");
    }
    assertThat(read(folder).values()).containsExactly(1);
  }

  @Test
  void keepsTheOrderOfManyFiles() throws IOException {
    float[] expected = new float[300];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = (float) i;
      writeFlat(folder.resolve("day=" + i / 10 + "/" + i + ".fbin"), 1, expected[i]);
    }
    assertThat(read(folder).values()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json, Delta",
    "metadata/v1.metadata.json, Iceberg",
    ".hoodie/hoodie.properties, Hudi"
  })
  void refusesTheFilesOfATable(String marker, String kind) throws IOException {
    TestFiles.writeText(folder.resolve("t/" + marker), "{}");
    writeFlat(folder.resolve("t/data/day=1/a.fbin"), 1, 1);
    for (String part : List.of("", "t", "t/*", "t/data", "t/data/day=1", "t/data/*/*.fbin")) {
      assertRefused(() -> open(folder.resolve(part)), kind + " table", OptionName.TABLE.toString());
    }
  }

  @Test
  void readsWhatAHuggingFaceFolderLists() throws IOException {
    TestFiles.writeText(folder.resolve("train/dataset_info.json"), "{}");
    TestFiles.writeText(
        folder.resolve("train/state.json"),
        "{\"_data_files\": [{\"filename\": \"data-0.arrow\"}]}");
    Files.copy(TestFiles.fixture("same/stream.arrow"), folder.resolve("train/cache-1f.arrow"));
    assertRefused(() -> open(folder), "cut off", "data-0.arrow");

    Files.copy(TestFiles.fixture("same/stream.arrow"), folder.resolve("train/data-0.arrow"));
    TestFiles.writeText(folder.resolve("dataset_dict.json"), "{\"splits\": [\"train\"]}");
    assertThat(read(folder).ids()).hasSize(5);

    TestFiles.writeText(folder.resolve("dataset_dict.json"), "{\"splits\": [\"train\", \"test\"]}");
    assertRefused(() -> open(folder), "DatasetDict", "train, test");
    assertThat(read(folder.resolve("train")).ids()).hasSize(5);
  }

  @Test
  void refusesFilesWhoseVectorsAreInDifferentColumns() throws IOException {
    TestFiles.writeText(folder.resolve("a.jsonl"), "{\"title\": [1]}");
    TestFiles.writeText(folder.resolve("b.jsonl"), "{\"body\": [1]}");
    assertRefused(() -> open(folder), "b.jsonl: has its vectors in 'body'", "'title'");
  }

  @Test
  void numbersTheRowsOnRequest() throws IOException {
    TestFiles.writeText(folder.resolve("a.jsonl"), "{\"id\": 7, \"v\": [1]}");
    writeFlat(folder.resolve("b.fbin"), 1, 2);
    assertThat(read(VectorFiles.open(folder.toString(), Columns.POSITIONS, HADOOP)).ids())
        .containsExactly("0", "1");
  }

  @Test
  void refusesFilesOfDifferentDimensions() throws IOException {
    writeFlat(folder.resolve("a.fbin"), 1, 1);
    writeFlat(folder.resolve("b.fbin"), 2, 1, 2);
    assertRefused(() -> open(folder), "b.fbin: has dimension 2", "a.fbin has 1");
  }

  @Test
  void refusesToMixIdsWithPositions() throws IOException {
    writeFlat(folder.resolve("a.fbin"), 1, 1);
    writeParquet(
        folder.resolve("b.parquet"),
        "required int64 id; repeated float v;",
        1,
        (row, i) -> row.append("id", 0L).append("v", 1f));
    assertRefused(() -> open(folder), "b.parquet: has int64 ids", "a.fbin has no id column");
  }

  @Test
  void twoStarsMatchAnyDepth() throws IOException {
    writeFlat(folder.resolve("1.fbin"), 1, 1);
    writeFlat(folder.resolve("a/2.fbin"), 1, 2);
    writeFlat(folder.resolve("a/b/3.fbin"), 1, 3);
    writeFlat(folder.resolve("a/_temporary/4.fbin"), 1, 4);

    assertThat(read(folder.resolve("**/*.fbin")).values()).containsExactly(1, 2, 3);
    assertThat(read(folder.resolve("a/**")).values()).containsExactly(2, 3);
  }

  @Test
  void refusesABrokenLinkThatWouldBeData() throws IOException {
    Files.createSymbolicLink(folder.resolve("b.fbin"), writeFlat(folder.resolve("a.fbin"), 1, 1));
    Files.createSymbolicLink(folder.resolve(".lock"), folder.resolve("gone"));
    assertThat(read(folder).values()).containsExactly(1, 1);

    Files.createSymbolicLink(folder.resolve("c.fbin"), folder.resolve("gone"));
    assertRefused(() -> open(folder), "c.fbin", "broken link");
    assertRefused(() -> open(folder.resolve("*.fbin")), "c.fbin", "broken link");
    assertThat(read(folder.resolve("[ab].fbin")).values()).containsExactly(1, 1);
  }
}

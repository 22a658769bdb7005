package io.octex.files.formats;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeFlat;
import static io.octex.files.TestFiles.writeIntegers;
import static io.octex.files.TestFiles.writeParquet;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.VectorInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  @TempDir Path folder;

  @Test
  void knowsParquetWithoutAnExtensionByItsBytes() throws IOException {
    Path file =
        writeParquet(
            folder.resolve("000000_0"), "repeated float v;", 1, (row, i) -> row.add(0, 2f));
    assertThat(read(folder).values()).containsExactly(2);

    Files.copy(file, folder.resolve("000000_0.tmp"));
    assertRefused(() -> open(folder), "000000_0.tmp", "this is Parquet");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 50));
    assertRefused(() -> open(file), "cut off");
  }

  @Test
  void readsABinOnlyIfItHoldsFloat32() throws IOException {
    VectorInput input = open(writeFlat(folder.resolve("a.bin"), 2, 0, 1.5f, -3, 4));
    assertThat(read(input).values()).containsExactly(0, 1.5f, -3, 4);
    assertThat(input.vectorColumn()).isNull();

    Path file = folder.resolve("b.bin");
    assertRefused(() -> open(writeIntegers(file, 1, 2, 0, 17)), "int32", ".ibin");
    assertRefused(() -> open(writeIntegers(file, 1, 4, -1)), ".i8bin or .u8bin");
    assertRefused(() -> open(writeIntegers(file, 1, 2, -1)), ".f16bin");
    assertRefused(() -> open(writeIntegers(file, 3, 2, -1)), "cut off");
  }

  @ParameterizedTest
  @CsvSource({
    "a.npz, PK, NumPy archive, unzip",
    "a.safetensors, x, safetensors, .npy",
    "a.orc, x, ORC, IndexBuilder.buildFromTable",
    "000000_0, ORC~, ORC, IndexBuilder.buildFromTable",
    "a.avro, x, Avro, IndexBuilder.buildFromTable",
    "a.vec, 2 3|the 0.1 0.2 0.3, word2vec, Parquet",
    "a.txt, the 0.1 -0.2 0.3, word2vec, Parquet",
    "a.bin, 2 3|the xxxxxxxxxxxx, word2vec, Parquet"
  })
  void saysWhatAnUnreadFileIsAndHowToGetItIn(String name, String start, String kind, String fix)
      throws IOException {
    Path file = writeText(folder.resolve(name), start.replace('|', '\n').replace('~', '\0'));
    assertRefused(() -> open(file), name, kind, "not read", fix);
  }
}

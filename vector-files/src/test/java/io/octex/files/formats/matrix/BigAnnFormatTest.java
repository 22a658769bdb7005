package io.octex.files.formats.matrix;

import static io.octex.files.TestFiles.HADOOP;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeFlat;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BigAnnFormatTest {
  @TempDir Path folder;

  @Test
  void readsUnsignedBytesAfterEitherHeader() throws IOException {
    byte[] narrow = {2, 0, 0, 0, 2, 0, 0, 0, 0, 127, -128, -1};
    byte[] wide = {2, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 127, -128, -1};
    for (byte[] bytes : List.of(narrow, wide)) {
      Path file = Files.write(folder.resolve("base.u8bin"), bytes);
      assertThat(open(file).dimension()).isEqualTo(2);
      assertThat(read(file).values()).containsExactly(0, 127, 128, 255);
    }
  }

  @ParameterizedTest
  @CsvSource({"i8bin, 80, -128", "f16bin, 00c1, -2.5", "ibin, feffffff, -2", "fbin, 0000003f, 0.5"})
  void readsEveryElementType(String extension, String value, float expected) throws IOException {
    Path file = folder.resolve("base." + extension);
    Files.write(file, HexFormat.of().parseHex("0100000001000000" + value));
    assertThat(read(file).values()).containsExactly(expected);
  }

  @Test
  void cutsALargeFileIntoSplitsAndBlocks() throws IOException {
    float[] values = new float[9000 * 1000];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) i;
    }
    VectorInput input = open(writeFlat(folder.resolve("large.fbin"), 1000, values));
    TestFiles.Rows rows = read(input);

    assertThat(input.splits()).hasSize(2);
    assertThat(rows.blocks()).isEqualTo(10);
    assertThat(Arrays.mismatch(rows.values(), values)).isEqualTo(-1);
    assertThat(rows.ids()).isEqualTo(IntStream.range(0, 9000).mapToObj(Integer::toString).toList());
  }

  @Test
  void refusesEveryOtherLength() throws IOException {
    Path file = writeFlat(folder.resolve("base.fbin"), 3, 1, 2, 3, 4, 5, 6);
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < 2 * whole.length; length++) {
      if (length != whole.length) {
        Files.write(file, Arrays.copyOf(whole, length));
        assertRefused(
            () -> open(file), "base.fbin", length < whole.length ? "cut off" : "too long");
      }
    }
  }

  @Test
  void refusesEveryChangedHeaderBit() throws IOException {
    int valueBytes = 2 * 5 * Float.BYTES;
    byte[] narrow = {2, 0, 0, 0, 5, 0, 0, 0};
    byte[] wide = {2, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0};
    for (byte[] header : List.of(narrow, wide)) {
      for (int bit = 0; bit < 8 * header.length; bit++) {
        byte[] changed = Arrays.copyOf(header, header.length + valueBytes);
        changed[bit / 8] ^= (byte) (1 << (bit % 8));
        Path file = Files.write(folder.resolve("base.fbin"), changed);
        assertRefused(() -> open(file), "base.fbin", "header promises");
      }
    }
  }

  @Test
  void refusesADimensionBeyondTheLimit() throws IOException {
    Path file = writeFlat(folder.resolve("wide.fbin"), 4097, new float[4097]);
    assertRefused(() -> open(file), "wide.fbin", "4096", "4097");
  }

  @Test
  void refusesAFileThatWasCutAfterOpening() throws IOException {
    Path file = writeFlat(folder.resolve("base.fbin"), 1, 1, 2);
    VectorInput input = open(file);
    writeFlat(file, 1, 1);
    assertRefused(() -> read(input), "base.fbin", "cut off");
  }

  @Test
  void refusesColumnNames() throws IOException {
    Path file = writeFlat(folder.resolve("base.fbin"), 1, 1);
    assertRefused(
        () -> VectorFiles.open(file.toString(), new Columns("key", null), HADOOP),
        "has no columns");
  }
}

package io.octex.files.formats.matrix;

import static io.octex.files.TestFiles.assertNumbered;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeIntegers;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VecsFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"bvecs, ff, 255", "ivecs, feffffff, -2", "fvecs, 0000003f, 0.5"})
  void readsEveryElementType(String extension, String value, float expected) throws IOException {
    Path file = folder.resolve("base." + extension);
    Files.write(file, HexFormat.of().parseHex(("01000000" + value).repeat(2)));
    assertThat(read(file).values()).containsExactly(expected, expected);
  }

  @Test
  void cutsALargeFileIntoSplits() throws IOException {
    int[] cells =
        IntStream.range(0, 9000 * 1001).map(i -> i % 1001 == 0 ? 1000 : i / 1001).toArray();
    assertNumbered(open(writeIntegers(folder.resolve("large.ivecs"), cells)), 9000);
  }

  @Test
  void refusesRowsOfAnotherLength() {
    Path file = folder.resolve("base.ivecs");
    assertRefused(() -> read(writeIntegers(file, 1, 5, 3, 6, 7, 8)), "row 1 has length 3, not 1");
    assertRefused(() -> open(writeIntegers(file, 2, 5, 6, 2, 7)), "base.ivecs", "cut off");
    assertRefused(() -> open(writeIntegers(file)), "base.ivecs", "no rows");
  }
}

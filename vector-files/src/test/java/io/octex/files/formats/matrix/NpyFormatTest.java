package io.octex.files.formats.matrix;

import static io.octex.files.TestFiles.assertNumbered;
import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeNpy;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "1, <f2, 00c1, -2.5",
    "2, >f2, c100, -2.5",
    "1, <f2, 0100, 5.9604645E-8",
    "1, <f2, 00fc, -Infinity",
    "1, <f2, 007e, NaN",
    "3, <f4, 0000003f, 0.5",
    "1, >f4, 3f000000, 0.5",
    "1, >f8, 3fe0000000000000, 0.5",
    "1, |i1, ff, -1",
    "1, |u1, ff, 255",
    "1, <i2, feff, -2",
    "1, >u2, fffe, 65534",
    "1, >i4, fffffffe, -2",
    "1, <u4, ffffffff, 4294967295",
    "1, <i8, feffffffffffffff, -2",
    "1, <u8, ffffffffffffffff, 18446744073709551615"
  })
  void readsEveryVersionAndType(int version, String dtype, String value, float expected)
      throws IOException {
    assertThat(read(write(version, dtype, "(1, 1)", value)).values()).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "(12,); 12",
        "(1, 12); 12",
        "(12, 1); 1",
        "(3L, 4L); 4",
        "(3, 1, 4); 4",
        "(1, 3, 4); 4",
        "(3, 4, 1); 4",
        "(1, 1, 12); 12",
        "(3, 1, 1, 4); 4"
      })
  void readsEveryShapeOfAMatrix(String shape, int dimension) throws IOException {
    assertThat(open(write(1, "|u1", shape, "07".repeat(12))).dimension()).isEqualTo(dimension);
  }

  @Test
  void cutsALargeFileInFortranOrderIntoSplits() throws IOException {
    ByteBuffer values = ByteBuffer.allocate(5000 * 1000 * Double.BYTES);
    for (int i = 0; values.hasRemaining(); i++) {
      values.putDouble(i % 5000);
    }
    String header = "'shape': (5000, 1000), 'fortran_order': True, 'descr': '>f8'";
    assertNumbered(open(writeNpy(folder.resolve("large.npy"), 1, header, values)), 5000);
  }

  @Test
  void skipsARowBeyondFloat32WithoutMovingTheOthers() throws IOException {
    TestFiles.Rows rows = read(write(1, ">f8", "(2, 1)", "7e37e43c8800759c" + "3fe0000000000000"));
    assertThat(rows.ids()).containsExactly("1");
    assertThat(rows.faults())
        .containsExactly("row 0: the vector holds 1.0E300, which is too large for float32");
  }

  @Test
  void refusesWhatIsNoMatrixOfNumbers() {
    assertRefused(() -> open(write(1, "|O", "(1, 1)", "00")), "base.npy", "dtype is |O");
    assertRefused(() -> open(write(1, "<c8", "(1, 1)", "00")), "dtype is <c8");
    assertRefused(() -> open(write(1, "|u1", "(2, 2, 2)", "00")), "shape (2, 2, 2)");
    assertRefused(() -> open(write(1, "|u1", "()", "00")), "shape ()");
    assertRefused(() -> open(write(1, "|u1", "(0, 3)", "")), "no rows");
    assertRefused(() -> open(write(1, "|u1", "(99999999999999, 3)", "00")), "cut off");
    assertRefused(() -> open(write(1, "|u1", "(1, 1)", "0000")), "too long");
  }

  private Path write(int version, String dtype, String shape, String hex) throws IOException {
    String header = "'descr': '" + dtype + "', 'fortran_order': False, 'shape': " + shape;
    return writeNpy(
        folder.resolve("base.npy"), version, header, ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
  }
}

package io.octex.files.formats.matrix;

import io.octex.files.io.OpenFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The big-ann formats: the numbers of rows and columns, then the values, little-endian and row by
 * row. The two numbers are uint32s or, as cuVS also writes them, uint64s. Only the file's length
 * tells which.
 */
public enum BigAnnFormat implements MatrixFormat {
  FBIN(NumberType.FLOAT32),
  F16BIN(NumberType.FLOAT16),
  U8BIN(NumberType.UINT8),
  I8BIN(NumberType.INT8),
  IBIN(NumberType.INT32);

  private static final int NARROW_BYTES = 2 * Integer.BYTES;
  private static final int WIDE_BYTES = 2 * Long.BYTES;

  private final NumberType element;

  BigAnnFormat(NumberType element) {
    this.element = element;
  }

  @Override
  public String title() {
    return "a big-ann file";
  }

  @Override
  public List<String> extensions() {
    return List.of("." + name().toLowerCase(Locale.ROOT));
  }

  @Override
  public Matrix matrix(OpenFile file, Role role) throws IOException {
    return read(file, element, element.bytes());
  }

  /** The int32 ids of a ground truth file. All their float32 distances may follow them. */
  public static Matrix neighbors(OpenFile file) throws IOException {
    return read(file, NumberType.INT32, Integer.BYTES, Integer.BYTES + Float.BYTES);
  }

  /** Whether a header and values of this type account for the file's length. */
  boolean fits(OpenFile file) throws IOException {
    int[] cellBytes = {element.bytes()};
    return header(file, cellBytes).fits(file, cellBytes);
  }

  private static Matrix read(OpenFile file, NumberType element, int... cellBytes)
      throws IOException {
    Header header = header(file, cellBytes);
    if (!header.fits(file, cellBytes)) {
      throw Matrix.mismatch(file, header.rows(), header.columns(), header.end(cellBytes[0]));
    }
    return new Matrix(
        header.rows(), header.columns(), element, false, Matrix.rowMajor(header.bytes()));
  }

  /** Prefers a header that accounts for the file's length with one of the given sizes of a cell. */
  private static Header header(OpenFile file, int[] cellBytes) throws IOException {
    ByteBuffer start = file.bytes().at(0, file.length() < WIDE_BYTES ? NARROW_BYTES : WIDE_BYTES);
    Header header =
        new Header(
            Integer.toUnsignedLong(start.getInt(0)),
            Integer.toUnsignedLong(start.getInt(Integer.BYTES)),
            NARROW_BYTES);
    if (!header.fits(file, cellBytes) && start.limit() == WIDE_BYTES) {
      Header wide = new Header(start.getLong(0), start.getLong(Long.BYTES), WIDE_BYTES);
      // A 64-bit header that is read as a 32-bit one shows zero columns, since that field is then
      // the high half of the row count.
      if (wide.fits(file, cellBytes) || header.columns() == 0) {
        header = wide;
      }
    }
    return header;
  }

  private record Header(long rows, long columns, int bytes) {
    BigInteger end(int cellBytes) {
      return Matrix.end(bytes, rows, columns, cellBytes);
    }

    boolean fits(OpenFile file, int[] cellBytes) {
      BigInteger length = BigInteger.valueOf(file.length());
      return rows >= 0
          && columns >= 0
          && Arrays.stream(cellBytes).anyMatch(size -> end(size).equals(length));
    }
  }
}

package io.octex.files.formats.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NumPy's {@code .npy}, versions 1 to 3. An array with one axis is one vector. */
public final class NpyFormat implements MatrixFormat {
  private static final ByteBuffer MAGIC =
      ByteBuffer.wrap("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1));
  private static final int VERSION_OFFSET = 6;
  private static final int LENGTH_OFFSET = 8;
  private static final int MAX_HEADER_BYTES = 1 << 16;

  /** In Fortran order a band costs one read for each column, so bands are large. */
  private static final int FORTRAN_BAND_BYTES = 32 << 20;

  private static final Pattern DTYPE = entry("descr", "['\"]([^'\"]*)['\"]|\\[");
  private static final Pattern FORTRAN = entry("fortran_order", "(True|False)");
  private static final Pattern SHAPE = entry("shape", "\\(([^)]*)\\)");
  private static final Pattern NUMBER_TYPE = Pattern.compile("[<>][fiu][1248]|\\|[iu]1");

  /** Python 2 wrote an L after each length. */
  private static final Pattern AXIS = Pattern.compile(" *(\\d{1,18})L? *");

  @Override
  public String title() {
    return "a NumPy array";
  }

  @Override
  public List<String> extensions() {
    return List.of(".npy");
  }

  @Override
  public Matrix matrix(OpenFile file, Role role) throws IOException {
    FileBytes bytes = file.bytes();
    String header = readHeader(bytes);
    long offset = bytes.position();

    String dtype = Objects.requireNonNullElse(find(DTYPE, header).group(1), "a record");
    if (!NUMBER_TYPE.matcher(dtype).matches()) {
      throw unusableType(file, dtype);
    }
    NumberType element =
        NumberType.of(dtype.charAt(1), dtype.charAt(2) - '0')
            .orElseThrow(() -> unusableType(file, dtype));

    List<Long> axes = axes(file, find(SHAPE, header).group(1));
    long rows = axes.size() == 1 ? 1 : axes.get(0);
    long columns = axes.get(axes.size() - 1);
    BigInteger end = Matrix.end(offset, rows, columns, element.bytes());
    if (!end.equals(BigInteger.valueOf(file.length()))) {
      throw Matrix.mismatch(file, rows, columns, end);
    }
    boolean fortran = find(FORTRAN, header).group(1).equals("True");
    return new Matrix(
        rows,
        columns,
        element,
        dtype.startsWith(">"),
        fortran ? columnMajor(offset) : Matrix.rowMajor(offset));
  }

  /** One or two lengths. Further axes of length 1 do not change the order of the values. */
  private static List<Long> axes(OpenFile file, String shape) {
    List<Long> axes = new ArrayList<>();
    for (String length : shape.replaceFirst(", *$", "").split(",", -1)) {
      Matcher axis = AXIS.matcher(length);
      if (!axis.matches()) {
        throw unusableShape(file, shape);
      }
      axes.add(Long.parseLong(axis.group(1)));
    }
    while (axes.size() > 2 && axes.contains(1L)) {
      axes.remove(axes.lastIndexOf(1L));
    }
    if (axes.size() > 2) {
      throw unusableShape(file, shape);
    }
    return axes;
  }

  private static InvalidInputException unusableShape(OpenFile file, String shape) {
    return file.invalid("the array has shape (" + shape + "); save it as (rows, dimension)");
  }

  /** The header is a Python dictionary. The values begin where this leaves {@code bytes}. */
  private static String readHeader(FileBytes bytes) throws IOException {
    ByteBuffer start = bytes.at(0, LENGTH_OFFSET + Integer.BYTES);
    if (!start.slice(0, VERSION_OFFSET).equals(MAGIC)) {
      throw new IOException("it does not begin as one");
    }
    int version = start.get(VERSION_OFFSET);
    if (version < 1 || version > 3) {
      throw new IOException("its version is " + version);
    }
    int length =
        version == 1
            ? Short.toUnsignedInt(start.getShort(LENGTH_OFFSET))
            : start.getInt(LENGTH_OFFSET);
    if (length < 0 || length > MAX_HEADER_BYTES) {
      throw new IOException("its header promises " + Integer.toUnsignedString(length) + " bytes");
    }
    int offset = LENGTH_OFFSET + (version == 1 ? Short.BYTES : Integer.BYTES);
    return new String(bytes.at(offset, length).array(), UTF_8);
  }

  private static Matrix.Layout columnMajor(long offset) {
    return (file, matrix) -> {
      FileBytes bytes = file.bytes();
      int size = matrix.element().bytes();
      int rowBytes = matrix.rowBytes();
      return (first, most) -> {
        int rows = (int) Math.min(most, Math.max(1, FORTRAN_BAND_BYTES / rowBytes));
        byte[] band = new byte[rows * rowBytes];
        for (int column = 0; column < matrix.columns(); column++) {
          byte[] values =
              bytes.at(offset + (column * matrix.rows() + first) * size, rows * size).array();
          for (int row = 0; row < rows; row++) {
            System.arraycopy(values, row * size, band, row * rowBytes + column * size, size);
          }
        }
        return ByteBuffer.wrap(band);
      };
    };
  }

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"] *: *(?:" + value + ")");
  }

  private static Matcher find(Pattern entry, String header) throws IOException {
    Matcher matcher = entry.matcher(header);
    if (!matcher.find()) {
      throw new IOException("its header is " + header.strip());
    }
    return matcher;
  }

  private static InvalidInputException unusableType(OpenFile file, String dtype) {
    return file.invalid(
        "the array's dtype is " + dtype + "; save it as floats or integers of up to 64 bits");
  }
}

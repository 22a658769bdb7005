package io.octex.files.formats.matrix;

import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;

/** The vecs formats: each row is an int32 dimension, then its values, little-endian. */
public enum VecsFormat implements MatrixFormat {
  FVECS(NumberType.FLOAT32),
  BVECS(NumberType.UINT8),
  IVECS(NumberType.INT32);

  private final NumberType element;

  VecsFormat(NumberType element) {
    this.element = element;
  }

  @Override
  public String title() {
    return "a vecs file";
  }

  @Override
  public List<String> extensions() {
    return List.of("." + name().toLowerCase(Locale.ROOT));
  }

  @Override
  public Matrix matrix(OpenFile file, Role role) throws IOException {
    if (file.length() == 0) {
      return new Matrix(0, 0, element, false, VecsFormat::bands);
    }
    int columns = file.bytes().at(0, Integer.BYTES).getInt();
    long stride = Integer.BYTES + (long) columns * element.bytes();
    if (columns < 1 || file.length() % stride != 0) {
      throw file.invalid(
          "the file is cut off, or its rows differ in length: "
              + file.length()
              + " bytes are not whole rows of "
              + columns
              + " values");
    }
    return new Matrix(file.length() / stride, columns, element, false, VecsFormat::bands);
  }

  /** A row of another length cannot be skipped as bad, since it moves all the rows after it. */
  private static Matrix.Bands bands(OpenFile file, Matrix matrix) throws IOException {
    FileBytes bytes = file.bytes();
    int rowBytes = matrix.rowBytes();
    int stride = Integer.BYTES + rowBytes;
    return (first, most) -> {
      int rows = matrix.bandRows(most);
      ByteBuffer band = bytes.at(first * stride, rows * stride);
      ByteBuffer values = ByteBuffer.allocate(rows * rowBytes);
      for (int row = 0; row < rows; row++) {
        int length = band.getInt(row * stride);
        if (length != matrix.columns()) {
          throw file.invalid(
              "row " + (first + row) + " has length " + length + ", not " + matrix.columns());
        }
        values.put(band.slice(row * stride + Integer.BYTES, rowBytes));
      }
      return values.flip();
    };
  }
}

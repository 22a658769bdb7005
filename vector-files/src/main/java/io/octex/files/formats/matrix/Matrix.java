package io.octex.files.formats.matrix;

import io.octex.files.io.FileBytes;
import io.octex.files.io.OpenFile;
import io.octex.files.spi.Piece;
import io.octex.files.spi.ReadSizes;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A matrix of numbers in a file, which is known to be long enough for it. */
public record Matrix(long rows, long columns, NumberType element, boolean bigEndian, Layout layout)
    implements Serializable {
  /**
   * How the values are arranged in the file. It is serialized and sent to the task that reads them.
   */
  public interface Layout extends Serializable {
    Bands open(OpenFile file, Matrix matrix) throws IOException;
  }

  /** Reads the matrix in bands: runs of whole rows that are fetched together. */
  public interface Bands {
    /** The values of between one and {@code most} rows from {@code first}, row by row. */
    ByteBuffer read(long first, long most) throws IOException;
  }

  public interface Rows {
    /** A buffer positioned at the next row. The caller must consume the whole row. */
    ByteBuffer next() throws IOException;
  }

  /** Row after row from {@code offset}. */
  public static Layout rowMajor(long offset) {
    return (file, matrix) -> {
      FileBytes bytes = file.bytes();
      int rowBytes = matrix.rowBytes();
      return (first, most) -> bytes.at(offset + first * rowBytes, matrix.bandRows(most) * rowBytes);
    };
  }

  /**
   * The offset at which the values end. The counts are unsigned, and those of a damaged header can
   * overflow a long.
   */
  public static BigInteger end(long offset, long rows, long columns, int cellBytes) {
    return unsigned(rows)
        .multiply(unsigned(columns))
        .multiply(BigInteger.valueOf(cellBytes))
        .add(BigInteger.valueOf(offset));
  }

  /** The error for a header that does not account for the file's length. */
  public static InvalidInputException mismatch(
      OpenFile file, long rows, long columns, BigInteger end) {
    return file.invalid(
        String.format(
            Locale.ROOT,
            "the file is %s: its header promises %d rows of %d values in %d bytes, but it has %d",
            BigInteger.valueOf(file.length()).compareTo(end) < 0 ? "cut off" : "too long",
            unsigned(rows),
            unsigned(columns),
            end,
            file.length()));
  }

  private static BigInteger unsigned(long value) {
    return new BigInteger(Long.toUnsignedString(value));
  }

  public int rowBytes() {
    return Math.toIntExact(columns * element.bytes());
  }

  /** How many rows to read at once. */
  int bandRows(long most) {
    return ReadSizes.blockRows((int) columns, most);
  }

  /** Reads the rows from {@code first} up to {@code end}. */
  public Rows read(OpenFile file, long first, long end) throws IOException {
    Bands bands = layout.open(file, this);
    return new Rows() {
      private ByteBuffer band = ByteBuffer.allocate(0);
      private long row = first;

      @Override
      public ByteBuffer next() throws IOException {
        if (!band.hasRemaining()) {
          band =
              bands
                  .read(row, end - row)
                  .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        }
        row++;
        return band;
      }
    };
  }

  public List<Piece> pieces() {
    long pieceRows = ReadSizes.pieceBytes(Math.multiplyExact(rows, rowBytes())) / rowBytes();
    List<Piece> pieces = new ArrayList<>();
    for (long first = 0; first < rows; first += pieceRows) {
      pieces.add(piece(first, Math.min(rows, first + pieceRows)));
    }
    return pieces;
  }

  private Piece piece(long first, long end) {
    return new Piece(
        end - first,
        file -> {
          Rows source = read(file, first, end);
          return row -> element.readVector(source.next(), (int) columns, row);
        });
  }
}

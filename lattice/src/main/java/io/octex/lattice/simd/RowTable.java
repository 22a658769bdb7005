package io.octex.lattice.simd;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Rows of one width in heap arrays, chunked so that a table can pass 2 GiB. */
public class RowTable {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final int CHUNK_BYTES = 1 << 28;
  private static final int LINE_BYTES = 64;

  /** A large array starts a region of the heap, with a 16-byte header; this aligns the rows. */
  private static final int PADDING = LINE_BYTES - 16;

  private final int rows;
  private final int rowBytes;
  private final int chunkBits;
  private final byte[][] chunks;

  /** Keeps the JIT from dropping the loads of {@link #touch}. */
  @SuppressWarnings("unused")
  private int touched;

  public RowTable(int rows, int rowBytes) {
    this.rows = rows;
    this.rowBytes = rowBytes;
    int chunkRows = Integer.highestOneBit(CHUNK_BYTES / rowBytes);
    chunkBits = Integer.numberOfTrailingZeros(chunkRows);
    chunks = new byte[(rows + chunkRows - 1) / chunkRows][];
    Arrays.setAll(
        chunks, c -> new byte[PADDING + Math.min(chunkRows, rows - c * chunkRows) * rowBytes]);
  }

  /** The array that holds a row, which starts at {@link #offset}. */
  public byte[] chunk(int row) {
    return chunks[row >>> chunkBits];
  }

  public int offset(int row) {
    return PADDING + (row & ((1 << chunkBits) - 1)) * rowBytes;
  }

  /** Brings rows into the cache. Their misses overlap here, as they would not between uses. */
  public void touch(int[] wanted, int count) {
    int sum = 0;
    for (int line = 0; line < rowBytes; line += LINE_BYTES) {
      for (int i = 0; i < count; i++) {
        sum += chunk(wanted[i])[offset(wanted[i]) + line];
      }
    }
    if (sum == Integer.MIN_VALUE) {
      touched = sum;
    }
  }

  public float getFloat(int row) {
    return Float.intBitsToFloat(getInt(row, 0));
  }

  public int getInt(int row, int column) {
    return intAt(chunk(row), offset(row) + Integer.BYTES * column);
  }

  public static int intAt(byte[] chunk, int offset) {
    return (int) INTS.get(chunk, offset);
  }

  public void setInt(int row, int column, int value) {
    INTS.set(chunk(row), offset(row) + Integer.BYTES * column, value);
  }

  public long getLong(int row) {
    return (long) LONGS.get(chunk(row), offset(row));
  }

  public void put(int firstRow, ByteBuffer block) {
    transfer(firstRow, block, block.duplicate()::get);
  }

  public void get(int firstRow, ByteBuffer block) {
    transfer(firstRow, block, block.duplicate()::put);
  }

  private interface Transfer {
    ByteBuffer run(byte[] chunk, int offset, int length);
  }

  private void transfer(int firstRow, ByteBuffer block, Transfer transfer) {
    int end = firstRow + block.remaining() / rowBytes;
    Objects.checkFromToIndex(firstRow, end, rows);
    for (int row = firstRow; row < end; ) {
      int count = Math.min(end - row, (chunk(row).length - offset(row)) / rowBytes);
      transfer.run(chunk(row), offset(row), count * rowBytes);
      row += count;
    }
  }
}

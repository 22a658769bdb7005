package io.octex.files.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * How much is read at once, in every format: a piece is one task's share of a file, and a block is
 * the rows that it holds in memory.
 */
public final class ReadSizes {
  private static final long PIECE_BYTES = 32L << 20;
  private static final int MAX_PIECES_PER_FILE = 1000;
  private static final int BLOCK_VALUES = (4 << 20) / Float.BYTES;

  private ReadSizes() {}

  /** The bytes of a file that one piece should cover. */
  public static long pieceBytes(long fileBytes) {
    return Math.max(PIECE_BYTES, fileBytes / MAX_PIECES_PER_FILE);
  }

  /** Gathers a file's row groups or batches, in order, into one run for each piece. */
  public static <T> List<List<T>> runs(List<T> units, ToLongFunction<T> bytesOf, long fileBytes) {
    List<List<T>> runs = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= units.size(); end++) {
      bytes += bytesOf.applyAsLong(units.get(end - 1));
      if (bytes >= pieceBytes(fileBytes) || end == units.size()) {
        runs.add(List.copyOf(units.subList(start, end)));
        start = end;
        bytes = 0;
      }
    }
    return runs;
  }

  /** The rows of the next block, when {@code remaining} are left to read. */
  public static int blockRows(int dimension, long remaining) {
    return (int) Math.min(Math.max(1, BLOCK_VALUES / dimension), remaining);
  }
}

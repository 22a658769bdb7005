package io.octex.lattice.simd;

import java.util.Arrays;

/** Sketch distances as they are defined. */
final class PlainScorer implements Arithmetic.Scorer {
  private final int width;
  private final int bits;
  private final int[] query;
  private final byte[] gathered;

  PlainScorer(int width, int bits) {
    this.width = width;
    this.bits = bits;
    query = new int[width * Byte.SIZE / bits];
    gathered = new byte[CAPACITY * width];
  }

  @Override
  public void load(byte[] coordinates) {
    Arrays.setAll(query, i -> Byte.toUnsignedInt(coordinates[i]));
  }

  @Override
  public void loadGathered(int index) {
    Arrays.setAll(query, i -> coordinate(index, i));
  }

  @Override
  public void gather(RowTable sketches, int[] rows, int count) {
    sketches.touch(rows, count);
    for (int at = 0; at < count; at++) {
      System.arraycopy(
          sketches.chunk(rows[at]), sketches.offset(rows[at]), gathered, at * width, width);
    }
  }

  @Override
  public void sketchDistances(int count, int[] distances) {
    for (int at = 0; at < count; at++) {
      int sum = 0;
      for (int i = 0; i < width; i++) {
        sum += square(query[i] - coordinate(at, i));
      }
      for (int i = width; i < query.length; i++) {
        sum += square(query[i] - coordinate(at, i));
      }
      distances[at] = sum;
    }
  }

  private int coordinate(int index, int i) {
    return i < width
        ? gathered[index * width + i] & (bits == Byte.SIZE ? 0xff : 0xf0)
        : (gathered[index * width + i - width] << 4) & 0xf0;
  }

  private static int square(int value) {
    return value * value;
  }
}

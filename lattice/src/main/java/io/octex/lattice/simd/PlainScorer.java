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
    for (int i = 0; i < width; i++) {
      int stored = gathered[index * width + i];
      if (bits == Byte.SIZE) {
        query[i] = stored & 0xff;
      } else {
        query[i] = stored & 0xf0;
        query[width + i] = (stored << 4) & 0xf0;
      }
    }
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
        int stored = gathered[at * width + i];
        sum +=
            bits == Byte.SIZE
                ? square(query[i] - (stored & 0xff))
                : square(query[i] - (stored & 0xf0))
                    + square(query[width + i] - ((stored << 4) & 0xf0));
      }
      distances[at] = sum;
    }
  }

  private static int square(int value) {
    return value * value;
  }
}

package io.octex.lattice.model;

/**
 * The nearest point of the E8 lattice, in fixed point. E8 is the union of D8, the integer vectors
 * with an even sum, and D8 moved by one half in every coordinate.
 *
 * <p>A point is packed into a long: twice each coordinate, modulo 256, the first in the low byte.
 */
public final class E8 {
  public static final int DIMENSION = 8;
  public static final int FRACTION_BITS = 12;

  /** One lattice unit. */
  public static final int ONE = 1 << FRACTION_BITS;

  private static final int HALF = ONE / 2;

  private long point;
  private int squaredDistance;

  /** Decodes the eight coordinates at {@code offset}. A tie goes to the integer point. */
  public void decode(int[] x, int offset) {
    nearestInCoset(x, offset, nearerToHalves(x, offset) ? 1 : 0);
  }

  /** The point found by the last {@link #decode}. */
  public long point() {
    return point;
  }

  /** The squared distance to that point, in units of which {@code ONE * ONE} make one. */
  public int squaredDistance() {
    return squaredDistance;
  }

  /**
   * Whether the nearest point with half coordinates is nearer than the nearest with whole ones. A
   * coordinate's distances to a half and to a whole add up to one half, so the squares cancel out.
   */
  private static boolean nearerToHalves(int[] x, int offset) {
    int sum = 0;
    int least = ONE;
    int most = 0;
    int halfParity = 0;
    int wholeParity = 0;
    for (int i = 0; i < DIMENSION; i++) {
      int value = x[offset + i];
      int toHalf = Math.abs((value & (ONE - 1)) - HALF);
      sum += toHalf;
      least = Math.min(least, toHalf);
      most = Math.max(most, toHalf);
      halfParity ^= value;
      wholeParity ^= value + HALF;
    }
    return sum + ((halfParity >> FRACTION_BITS) & 1) * (ONE - 2 * most)
        < 2 * ONE + ((wholeParity >> FRACTION_BITS) & 1) * 2 * least;
  }

  /** Rounds each coordinate; if the sum is odd, rounds the least certain one the other way. */
  private void nearestInCoset(int[] x, int offset, int half) {
    long packed = 0;
    int distance = 0;
    int parity = 0;
    int worst = -1;
    for (int i = 0; i < DIMENSION; i++) {
      int moved = x[offset + i] - half * HALF;
      int rounded = (moved + HALF) >> FRACTION_BITS;
      int error = moved - rounded * ONE;
      packed |= (long) ((2 * rounded + half) & 0xff) << (8 * i);
      distance += error * error;
      parity ^= rounded;
      // The size of the error, then the position (the first wins), then the error's sign.
      worst = Math.max(worst, (Math.abs(error) << 4) | ((7 - i) << 1) | (error >>> 31));
    }
    if ((parity & 1) != 0) {
      int shift = 8 * (7 - ((worst >> 1) & 7));
      long flipped = ((packed >>> shift) + ((worst & 1) == 0 ? 2 : -2)) & 0xff;
      packed = (packed & ~(0xffL << shift)) | (flipped << shift);
      distance += ONE * (ONE - 2 * (worst >> 4));
    }
    squaredDistance = distance;
    point = packed;
  }
}

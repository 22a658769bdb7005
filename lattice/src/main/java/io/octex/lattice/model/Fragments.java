package io.octex.lattice.model;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.simd.Arithmetic;
import java.util.Arrays;

/**
 * Finds the cell of a sketch in each grid. The cell's fragment is four E8 points, known by a 48-bit
 * hash. For one thread.
 */
public final class Fragments {
  /** The low bits of a sort key, which order the members of a cell. */
  public static final int DISTANCE_BITS = 16;

  private static final int DISTANCE_MASK = (1 << DISTANCE_BITS) - 1;

  private final Copies copies;
  private final int firstCopy;

  /** Every weight, input and sum is a whole number below 2^24, so floats hold them exactly. */
  private final float[][] weights;

  private final float[] inputs = new float[Copies.INPUTS];
  private final float[] projected;
  private final int[] scaled = new int[Copies.OUTPUTS];
  private final E8 decoder = new E8();

  public Fragments(Copies copies) {
    this(copies, 0, copies.count());
  }

  /** For the grids of {@code count} copies only. */
  public Fragments(Copies copies, int firstCopy, int count) {
    this.copies = copies;
    this.firstCopy = firstCopy;
    projected = new float[count * Copies.OUTPUTS];
    weights = new float[Copies.INPUTS][projected.length];
    for (int j = 0; j < projected.length; j++) {
      for (int i = 0; i < Copies.INPUTS; i++) {
        weights[i][j] = copies.matrices()[(firstCopy * Copies.OUTPUTS + j) * Copies.INPUTS + i];
      }
    }
  }

  /** Projects a sketch's coordinates for each copy, ready for {@link #sortKey}. */
  public void project(byte[] coordinates) {
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = Byte.toUnsignedInt(coordinates[i]) - 128;
    }
    Arrays.fill(projected, 0);
    Arithmetic.FASTEST.addProducts(projected, inputs, weights);
  }

  /**
   * The sort key of the projected sketch in one grid: its fragment above its distance to the
   * center. As unsigned numbers, sort keys sort by cell and then from the center outwards.
   */
  public long sortKey(int grid) {
    int copy = grid / copies.spacings();
    long multiplier = copies.multipliers()[grid];
    for (int j = 0; j < Copies.OUTPUTS; j++) {
      int value = (int) projected[(copy - firstCopy) * Copies.OUTPUTS + j];
      scaled[j] =
          (int) ((value * multiplier) >> Copies.MULTIPLIER_BITS)
              + copies.shifts()[copy * Copies.OUTPUTS + j];
    }
    long hash = 0;
    int distance = 0;
    for (int block = 0; block < Copies.OUTPUTS; block += E8.DIMENSION) {
      decoder.decode(scaled, block);
      hash = Hashes.mix(hash ^ decoder.point());
      distance += decoder.squaredDistance();
    }
    // No point is further than one unit from E8, so four blocks sum to at most 2^26.
    return (hash << DISTANCE_BITS) | Math.min(distance >> 10, DISTANCE_MASK);
  }

  /** The sort key that sorts a cell's members from the longest down, as inner product wants. */
  public static long longestFirst(long key, float length) {
    return (key | DISTANCE_MASK) - (Float.floatToRawIntBits(length) >>> 15);
  }

  public static long fragment(long key) {
    return key >>> DISTANCE_BITS;
  }
}

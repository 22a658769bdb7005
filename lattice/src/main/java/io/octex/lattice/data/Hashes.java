package io.octex.lattice.data;

/** The hash functions that an index's bytes depend on. Changing one changes the format. */
public final class Hashes {
  // The constants of SplitMix64.
  public static final long GAMMA = 0x9e3779b97f4a7c15L;
  public static final long FIRST_FACTOR = 0xbf58476d1ce4e5b9L;
  public static final long SECOND_FACTOR = 0x94d049bb133111ebL;

  private Hashes() {}

  /** The SplitMix64 finalizer: a bijection in which every output bit depends on every input bit. */
  public static long mix(long value) {
    long mixed = value + GAMMA;
    mixed = (mixed ^ (mixed >>> 30)) * FIRST_FACTOR;
    mixed = (mixed ^ (mixed >>> 27)) * SECOND_FACTOR;
    return mixed ^ (mixed >>> 31);
  }

  /** Hashes a vector's values. The terms are summed, so any order of adding gives the same hash. */
  public static long fingerprint(float[] values, int offset, int dimension) {
    long sum = 0;
    for (int i = 0; i < dimension; i++) {
      sum += element(i, values[offset + i]);
    }
    return sum;
  }

  /** One term of a fingerprint. */
  public static long element(int position, float value) {
    // Adding zero turns -0 into 0, so that equal vectors hash alike.
    int bits = Float.floatToRawIntBits(value + 0f);
    return mix(((long) position << 32) | Integer.toUnsignedLong(bits));
  }

  /** Maps a hash to one of {@code buckets}, in the order of the hashes as unsigned numbers. */
  public static int bucket(long hash, int buckets) {
    return (int) (((hash >>> 32) * buckets) >>> 32);
  }
}

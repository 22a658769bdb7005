package io.octex.lattice.model;

/** IEEE 754 half precision, which Java 17 lacks. */
public final class Float16 {
  private static final int SIGN = 0x80000000;
  private static final int EXPONENT = 0x7f800000;
  private static final int MIN_NORMAL = Float.floatToRawIntBits(0x1p-14f);
  private static final int MAX_VALUE = Float.floatToRawIntBits(65504);

  /** How many more bits a float's fraction has. */
  private static final int EXTRA_BITS = 13;

  private Float16() {}

  /** The finite float16 nearest to a number, with ties to even. Zero has no sign. */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int magnitude = clamped(bits);
    int rounder = rounder(magnitude);
    // The sum's last bits count float16's steps from zero, and each higher exponent is 1,024 more.
    int steps =
        Float.floatToRawIntBits(Float.intBitsToFloat(magnitude) + Float.intBitsToFloat(rounder))
            - rounder;
    int half = steps + ((rounder - rounder(0)) >> EXTRA_BITS);
    return (short) (half | ((bits & -half & SIGN) >>> 16));
  }

  /** The value of {@link #fromFloat}. */
  static float round(float value) {
    int bits = Float.floatToRawIntBits(value);
    int magnitude = clamped(bits);
    float rounder = Float.intBitsToFloat(rounder(magnitude) | (bits & SIGN));
    return (Float.intBitsToFloat(magnitude | (bits & SIGN)) + rounder) - rounder;
  }

  /** The value of a finite float16. */
  public static float toFloat(short half) {
    int bits = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13);
    return Float.intBitsToFloat(bits) * 0x1p112f;
  }

  /** The bits of a magnitude that float16 can hold. As integers, they compare without a branch. */
  private static int clamped(int bits) {
    return Math.min(bits & ~SIGN, MAX_VALUE);
  }

  /**
   * The bits of the power of two at which floats are as far apart as float16s are at a magnitude.
   * Adding it makes the processor round to float16.
   */
  private static int rounder(int magnitude) {
    return Math.max(magnitude & EXPONENT, MIN_NORMAL) + (EXTRA_BITS << 23);
  }
}

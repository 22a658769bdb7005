package io.octex.lattice.data;

/** IEEE 754 half precision, which Java 17 lacks. */
public final class Float16 {
  // These four are bits of a float.
  public static final int SIGN = 0x80000000;
  public static final int EXPONENT = 0x7f800000;
  public static final int MIN_NORMAL = Float.floatToRawIntBits(0x1p-14f);
  public static final int MAX_VALUE = Float.floatToRawIntBits(65504);

  /** How many more bits a float's fraction has. */
  public static final int EXTRA_BITS = 13;

  private Float16() {}

  /** The nearest finite value that float16 holds, with ties to even. Zero has no sign. */
  public static float round(float value) {
    int bits = Float.floatToRawIntBits(value);
    int sign = bits & SIGN;
    int magnitude = Math.min(bits & ~SIGN, MAX_VALUE);
    // At this power of two, floats are as far apart as float16s are at the value, so adding it
    // rounds.
    float rounder =
        Float.intBitsToFloat(
            (Math.max(magnitude & EXPONENT, MIN_NORMAL) + (EXTRA_BITS << 23)) | sign);
    return (Float.intBitsToFloat(magnitude | sign) + rounder) - rounder;
  }

  /** The bits of a value that float16 holds. */
  public static short fromRounded(float rounded) {
    int bits = Float.floatToRawIntBits(rounded * 0x1p-112f);
    return (short) (((bits & SIGN) >>> 16) | (bits >>> EXTRA_BITS));
  }

  /** The value of a finite float16. */
  public static float toFloat(short half) {
    int bits = ((half & 0x8000) << 16) | ((half & 0x7fff) << EXTRA_BITS);
    return Float.intBitsToFloat(bits) * 0x1p112f;
  }
}

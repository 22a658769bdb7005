package io.octex.lattice.data;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class Float16Test {
  private static final int LARGEST = 0x7bff;

  @Test
  void decodesEveryFiniteValueAndEncodesItBack() {
    for (int bits = 0; bits <= LARGEST; bits++) {
      int exponent = bits >> 10;
      float value =
          Math.scalb(
              (float) ((bits & 1023) + (exponent == 0 ? 0 : 1024)), Math.max(1, exponent) - 25);
      assertThat(Float16.toFloat((short) bits)).isEqualTo(value);
      assertThat(Float16.toFloat((short) (bits | 0x8000))).isEqualTo(-value);
      assertThat(Float16.fromRounded(value)).isEqualTo((short) bits);
      assertThat(Float16.fromRounded(-value)).isEqualTo((short) (bits | 0x8000));
    }
  }

  @Test
  void roundsToTheNearestWithTiesToEven() {
    for (short low = 0; low < LARGEST; low++) {
      short high = (short) (low + 1);
      float middle = (Float16.toFloat(low) + Float16.toFloat(high)) / 2;
      assertNearest(Float16.toFloat(low), low);
      assertNearest(Math.nextDown(middle), low);
      assertNearest(middle, low % 2 == 0 ? low : high);
      assertNearest(Math.nextUp(middle), high);
    }
  }

  @Test
  void keepsTheSmallestAndLargestNumbersInRange() {
    assertNearest(Float.MIN_VALUE, 0);
    assertNearest(Float.MIN_NORMAL, 0);
    for (float value :
        new float[] {65504, 65519, 65520, Float.MAX_VALUE, Float.POSITIVE_INFINITY}) {
      assertNearest(value, LARGEST);
    }
  }

  private static void assertNearest(float value, int half) {
    short negative = (short) (half == 0 ? 0 : half | 0x8000);

    assertThat(new float[] {Float16.round(value), Float16.round(-value)})
        .isEqualTo(new float[] {Float16.toFloat((short) half), Float16.toFloat(negative)});
  }
}

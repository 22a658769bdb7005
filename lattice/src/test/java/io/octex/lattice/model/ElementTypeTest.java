package io.octex.lattice.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ElementTypeTest {
  private static final float[] EXTREMES = {
    0,
    -0f,
    Float.MIN_VALUE,
    -Float.MIN_VALUE,
    0x1p-25f,
    -0x1p-25f,
    0.3f,
    -0.3f,
    1e9f,
    -1e9f,
    Float.MAX_VALUE,
    -Float.MAX_VALUE
  };

  @Test
  void roundsToTheNearestByteWithTiesToEven() {
    for (int halves = -4; halves < 520; halves++) {
      assertNearestByte(Math.nextDown(halves / 2f));
      assertNearestByte(halves / 2f);
      assertNearestByte(Math.nextUp(halves / 2f));
    }
    for (float value : EXTREMES) {
      assertNearestByte(value);
    }
  }

  @ParameterizedTest
  @EnumSource
  void storesTheRoundedValuesAndZeroWithoutItsSign(ElementType type) {
    byte[] stored = new byte[3 + EXTREMES.length * type.bytes()];
    type.encode(EXTREMES, stored, 3);
    float[] decoded = new float[EXTREMES.length];
    type.decode(stored, 3, decoded);
    float[] expected = new float[EXTREMES.length];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = type.round(EXTREMES[i]) + 0f;
    }
    assertThat(decoded).isEqualTo(expected);
  }

  private static void assertNearestByte(float value) {
    assertThat(ElementType.UINT8.round(value))
        .isEqualTo((float) Math.rint(Math.max(0, Math.min(255, value))));
  }
}

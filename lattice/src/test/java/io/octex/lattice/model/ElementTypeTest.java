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
    assertThat(ElementType.UINT8.round(new float[] {-3, 0.5f, 0.51f, 1.5f, 2.5f, 254.5f, 255.5f}))
        .containsExactly(0, 0, 1, 2, 2, 254, 255);
  }

  @ParameterizedTest
  @EnumSource
  void storesTheRoundedValuesAndZeroWithoutItsSign(ElementType type) {
    byte[] stored = new byte[3 + EXTREMES.length * type.bytes()];
    type.encode(EXTREMES, stored, 3);
    float[] decoded = new float[EXTREMES.length];
    type.decode(stored, 3, decoded);
    float[] expected = type.round(EXTREMES.clone());
    for (int i = 0; i < expected.length; i++) {
      expected[i] += 0f;
    }
    assertThat(decoded).isEqualTo(expected);
  }
}

package io.octex.lattice.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FamilyTest {
  /** The squared distances of strangers in so many dimensions, by rank. */
  private static DoubleStream strangers(int dimensions) {
    return IntStream.rangeClosed(1, Family.DEPTH)
        .mapToDouble(rank -> Math.pow(rank + 4, 2.0 / dimensions));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 20, 200})
  void strangersAreNoFamily(int dimensions) {
    assertThat(Family.size(strangers(dimensions).toArray())).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 12, 700})
  void aFamilyEndsAtAGap(int siblings) {
    DoubleStream near = DoubleStream.generate(() -> 0.1).limit(siblings);

    assertThat(Family.size(DoubleStream.concat(near, strangers(20)).limit(Family.DEPTH).toArray()))
        .isEqualTo(siblings);
  }

  /** Among strangers alone, 62 rows lie within this slack. With all siblings, 16 do. */
  @Test
  void hidesEnoughOfALooseFamilyThatTheRestIsAboutAsHardAsStrangers() {
    DoubleStream loose =
        IntStream.range(0, 100).mapToDouble(rank -> 0.3 * Math.pow(rank + 1, 0.36));
    double[] distances =
        DoubleStream.concat(
                loose,
                IntStream.rangeClosed(1, Family.DEPTH).mapToDouble(rank -> Math.pow(rank, 0.1)))
            .sorted()
            .limit(Family.DEPTH)
            .toArray();
    int hidden = Family.size(distances);

    double reach = 1.2 * distances[hidden + Calibration.K - 1];
    assertThat(Arrays.stream(distances).skip(hidden).filter(each -> each <= reach).count())
        .isBetween(47L, 77L);
  }

  @Test
  void aFamilyThatFadesOutEndsWhereStrangersWouldBegin() {
    DoubleStream fading = IntStream.range(0, 20).mapToDouble(rank -> 0.3 + 0.04 * rank);

    assertThat(
            Family.size(DoubleStream.concat(fading, strangers(20)).limit(Family.DEPTH).toArray()))
        .isBetween(15, 20);
  }
}

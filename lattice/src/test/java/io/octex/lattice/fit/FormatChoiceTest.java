package io.octex.lattice.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatChoiceTest {
  /** More than 16 MiB as floats. */
  private static final float[][] MANY = Vectors.embeddings(15_000, 300, 1);

  @Test
  void wholeNumbersInANarrowRangeAreBytes() {
    float[][] signed = Vectors.map(Vectors.bytes(100, 9, 1), x -> x - 128);
    assertThat(typeFor(signed, Metric.L2)).isEqualTo(ElementType.UINT8);
    assertThat(typeFor(signed, Metric.IP)).isEqualTo(ElementType.FLOAT32);
  }

  @Test
  void halvesAreUsedOnlyWhereTheyKeepNeighborsInOrder() {
    assertThat(typeFor(MANY, Metric.L2)).isEqualTo(ElementType.FLOAT16);
    assertThat(typeFor(Vectors.map(MANY, x -> 1e20 * (x + 1e4)), Metric.L2))
        .isEqualTo(ElementType.FLOAT16);

    float[][] twoFarClusters = Vectors.concat(MANY, Vectors.map(MANY, x -> x + 1e4));
    assertThat(typeFor(twoFarClusters, Metric.L2)).isEqualTo(ElementType.FLOAT32);
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void aFewRowsFarFromTheOthersKeepTheirPrecision(Metric metric) {
    float[][] far = Vectors.map(Vectors.embeddings(60, 300, 2), x -> x + 30_000);

    assertThat(typeFor(MANY, metric)).isEqualTo(ElementType.FLOAT16);
    assertThat(typeFor(Vectors.concat(MANY, far), metric)).isEqualTo(ElementType.FLOAT32);
  }

  @Test
  void aFarRowCountsEvenIfItIsNotSampled() {
    float[][] rows = Vectors.embeddings(70_000, 64, 1);
    float[] far =
        Arrays.stream(Vectors.map(Vectors.embeddings(50, 64, 2), x -> x + 30_000))
            .max(
                Comparator.comparingLong(row -> Hashes.mix(Hashes.fingerprint(row, 0, row.length))))
            .orElseThrow();
    float[][] all = Vectors.concat(rows, new float[][] {far});

    assertThat(Shards.sample(all).vectors()).isDeepEqualTo(Shards.sample(rows).vectors());
    assertThat(typeFor(rows, Metric.L2)).isEqualTo(ElementType.FLOAT16);
    assertThat(typeFor(all, Metric.L2)).isEqualTo(ElementType.FLOAT32);
  }

  @Test
  void aSmallFamilyThatHalvesWouldBlurKeepsItsPrecision() {
    Random random = new Random(1);
    float[][] family =
        Vectors.map(
            Collections.nCopies(40, MANY[0]).toArray(float[][]::new),
            x -> x + 1e-3 * random.nextGaussian());

    assertThat(typeFor(Vectors.concat(MANY, family), Metric.L2)).isEqualTo(ElementType.FLOAT32);
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void aTightFamilyCountsEvenIfItIsNotSampled(Metric metric) {
    float[][] rows = Vectors.embeddings(70_000, 64, 1);
    float[][] twins = Collections.nCopies(50, rows[1]).toArray(float[][]::new);
    float[][] harmless =
        Vectors.concat(
            rows, twins, unsampledFamily(rows[2], 5, 1e-3), unsampledFamily(rows[3], 50, 0.3));
    float[][] tight = Vectors.concat(rows, unsampledFamily(rows[0], 12, 1e-3));

    assertThat(Shards.sample(tight).vectors()).isDeepEqualTo(Shards.sample(rows).vectors());
    assertThat(typeFor(harmless, metric)).isEqualTo(ElementType.FLOAT16);
    assertThat(typeFor(tight, metric)).isEqualTo(ElementType.FLOAT32);
  }

  @Test
  void float32CanBeForced() {
    for (float[][] vectors : List.of(MANY, Vectors.bytes(100, 9, 1))) {
      assertThat(
              FormatChoice.choose(Shards.sample(vectors), Metric.L2, true, families -> false)
                  .type())
          .isEqualTo(ElementType.FLOAT32);
    }
  }

  @Test
  void refusesARangeInWhichOrdinaryDistancesWouldVanish() {
    float[][] vectors = Vectors.map(Vectors.embeddings(100, 9, 1), x -> x / 100);
    vectors[5][2] = Float.MAX_VALUE;
    assertThatThrownBy(() -> typeFor(vectors, Metric.L2))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("3.4028235E38 is too large");
  }

  private static ElementType typeFor(float[][] vectors, Metric metric) {
    return FormatChoice.choose(
            Shards.sample(vectors), metric, false, families -> inAll(families, vectors, metric))
        .type();
  }

  /** As a build searches, but with more groups than so few rows would get. */
  private static boolean inAll(TightFamilies families, float[][] vectors, Metric metric) {
    float[] projections =
        new Projection(vectors[0].length, metric).of(Vectors.flatten(vectors), vectors.length);
    return families.deal(projections, 7).values().stream()
        .anyMatch(group -> families.anyIn(List.of(group).iterator()));
  }

  /** Near copies of a row, none of which any sample of under half the rows has. */
  private static float[][] unsampledFamily(float[] row, int size, double spread) {
    Random random = new Random(1);
    return Stream.generate(
            () -> Vectors.map(new float[][] {row}, x -> x + spread * random.nextGaussian())[0])
        .filter(copy -> Hashes.mix(Hashes.fingerprint(copy, 0, copy.length)) > 0)
        .limit(size)
        .toArray(float[][]::new);
  }
}

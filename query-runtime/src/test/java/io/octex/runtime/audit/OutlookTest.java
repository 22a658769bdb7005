package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.QueryVectors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutlookTest {
  @Test
  void aQueryIsEasierIfItsFirstHitIsNearerThanAnyAuditedOne() {
    double[] remoteness = IntStream.range(0, 1024).asDoubleStream().toArray();

    Outlook outlook = new Outlook(List.of(remoteness), new double[remoteness.length], 0.99);

    assertThat(outlook.isEasier(-5)).isTrue();
    assertThat(outlook.isEasier(5)).isFalse();
  }

  @Test
  void hitsThatCrowdFarMoreThanAnyAuditedOnesAreStrangeUnlessTheyTie() {
    double[] first = IntStream.range(0, 1024).asDoubleStream().toArray();
    double[] tenth = Arrays.stream(first).map(each -> each + 8).toArray();

    Outlook outlook = new Outlook(List.of(first, tenth), new double[first.length], 0.99);

    assertThat(worst(outlook, 100, 103)).isZero();
    assertThat(worst(outlook, 100, 101)).isEqualTo(50);
    assertThat(worst(outlook, 100, 100)).isZero();
    assertThat(worst(outlook, 100, Outlook.NO_HIT)).isZero();
  }

  @Test
  void hitsAtUsualDistancesAreStrangeIfTheyAreAllAboutEquallyFar() {
    double[] first = IntStream.rangeClosed(1, 1024).asDoubleStream().toArray();
    double[] tenth = Arrays.stream(first).map(each -> each * (2 + each / 1024)).toArray();

    Outlook outlook = new Outlook(List.of(first, tenth), new double[first.length], 0.99);

    assertThat(worst(outlook, 500, 1400)).isZero();
    assertThat(worst(outlook, 500, 600)).isGreaterThan(5);
  }

  @Test
  void aLongerQueryIsNoNearerByInnerProduct() {
    QueryVectors queries = QueryVectors.of(List.of(new float[] {30, 40}, new float[] {3, 4}));

    assertThat(-60 * Outlook.scale(Metric.IP, () -> queries.length(0)))
        .isCloseTo(-6 * Outlook.scale(Metric.IP, () -> queries.length(1)), within(1e-9));
  }

  private static double worst(Outlook outlook, double first, double later) {
    double[] misses = outlook.misses(List.of(new Outlook.Reach(first, later, 1, 0)));
    return Arrays.stream(misses).max().orElseThrow();
  }
}

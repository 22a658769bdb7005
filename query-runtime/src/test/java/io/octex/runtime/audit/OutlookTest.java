package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.octex.lattice.data.Metric;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutlookTest {
  @Test
  void aQueryIsExpectedToMissWhatTheAuditedOnesAtItsDistanceDid() {
    double[] remoteness = IntStream.range(0, 1024).asDoubleStream().toArray();
    double[] missed = Arrays.stream(remoteness).map(each -> each < 896 ? 0 : 0.06).toArray();

    Outlook outlook = new Outlook(remoteness, remoteness, missed, 0.99);

    assertThat(outlook.misses(-5, -5)).isZero();
    assertThat(outlook.misses(800, 800)).isZero();
    assertThat(outlook.misses(900, 900)).isCloseTo(6, within(1e-6));
    assertThat(outlook.misses(1024, 1024)).isEqualTo(50);
    assertThat(outlook.isEasier(-5)).isTrue();
    assertThat(outlook.isEasier(5)).isFalse();
  }

  @Test
  void theAuditedQueriesThemselvesNeverRunUpADebt() {
    Random random = new Random(1);
    double[] remoteness = random.ints(500, 0, 7).asDoubleStream().toArray();
    double[] missed = random.doubles(500, 0, 0.3).toArray();

    Outlook outlook = new Outlook(remoteness, remoteness, missed, 0.99);

    assertThat(
            Arrays.stream(remoteness)
                .map(each -> outlook.misses(each, each))
                .average()
                .orElseThrow())
        .isCloseTo(1, within(1e-6));
  }

  @Test
  void hitsThatCrowdFarMoreThanAnyAuditedOnesAreStrangeUnlessTheyTie() {
    double[] first = IntStream.range(0, 1024).asDoubleStream().toArray();
    double[] tenth = Arrays.stream(first).map(each -> each + 8).toArray();

    Outlook outlook = new Outlook(first, tenth, new double[first.length], 0.99);

    assertThat(outlook.misses(100, 103)).isZero();
    assertThat(outlook.misses(100, 101)).isEqualTo(50);
    assertThat(outlook.misses(100, 100)).isZero();
    assertThat(outlook.misses(100, Outlook.NO_HIT)).isZero();
  }

  @Test
  void aLongerQueryIsNoNearerByInnerProduct() {
    assertThat(-60 * Outlook.scale(Metric.IP, () -> new float[] {30, 40}))
        .isCloseTo(-6 * Outlook.scale(Metric.IP, () -> new float[] {3, 4}), within(1e-9));
  }
}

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

    Outlook outlook = new Outlook(remoteness, missed, 0.99);

    assertThat(outlook.misses(-5)).isZero();
    assertThat(outlook.misses(800)).isZero();
    assertThat(outlook.misses(900)).isCloseTo(6, within(1e-6));
    assertThat(outlook.misses(1024)).isEqualTo(50);
    assertThat(outlook.isEasier(-5)).isTrue();
    assertThat(outlook.isEasier(5)).isFalse();
  }

  @Test
  void theAuditedQueriesThemselvesNeverRunUpADebt() {
    Random random = new Random(1);
    double[] remoteness = random.ints(500, 0, 7).asDoubleStream().toArray();
    double[] missed = random.doubles(500, 0, 0.3).toArray();

    Outlook outlook = new Outlook(remoteness, missed, 0.99);

    assertThat(Arrays.stream(remoteness).map(outlook::misses).average().orElseThrow())
        .isCloseTo(1, within(1e-6));
  }

  @Test
  void aLongerQueryIsNoNearerByInnerProduct() {
    assertThat(Outlook.remoteness(Metric.IP, -60, () -> new float[] {30, 40}))
        .isEqualTo(Outlook.remoteness(Metric.IP, -6, () -> new float[] {3, 4}));
  }
}

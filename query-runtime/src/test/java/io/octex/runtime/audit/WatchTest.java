package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.runtime.audit.Outlook.Reach;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchTest {
  private final Random random = new Random(1);

  @Test
  void trafficLikeTheSampleHolds() {
    Watch watch = new Watch(List.of(outlook(384, 100, 1)));

    for (int call = 0; call < 500; call++) {
      assertThat(watch.holds(traffic(call % 2 == 0 ? 512 : 1, 100, 1), false)).isTrue();
    }
  }

  @Test
  void hitsThatAreMoreAlikeThanUsualEndTheLessonForAllCalls() {
    Watch watch = new Watch(List.of(outlook(1024, 100, 1)));

    assertThat(watch.holds(traffic(512, 100, 0.4), false)).isFalse();
    assertThat(watch.holds(traffic(512, 100, 1), false)).isFalse();
  }

  @Test
  void aFewStrangersInARowEndItButScatteredOnesDoNot() {
    Watch watch = new Watch(List.of(outlook(1024, 100, 1)));
    for (int i = 0; i < 100; i++) {
      assertThat(watch.holds(traffic(1, 1000, 1), false)).isTrue();
      assertThat(watch.holds(traffic(200, 100, 1), false)).isTrue();
    }

    assertThat(watch.holds(traffic(5, 1000, 1), false)).isFalse();
  }

  @Test
  void aPopularStrangerCountsOnceButOthersAtItsDistancesCountToo() {
    Watch watch = new Watch(List.of(outlook(1024, 100, 1)));
    for (int call = 0; call < 100; call++) {
      assertThat(watch.holds(List.of(new Reach(1000, 2000, 1, 0)), false)).isTrue();
    }

    List<Reach> others =
        IntStream.range(1, 6).mapToObj(id -> new Reach(1000, 2000, 1, id)).toList();
    assertThat(watch.holds(others, false)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 32, 512})
  void trafficThatTakesTurnsHoldsOnceEachHasBeenSampled(int batch) {
    Watch watch = new Watch(List.of(outlook(1024, 1000, 1), outlook(1024, 100, 0.1)));

    for (int query = 0; query < 16 * 512; query += batch) {
      List<Reach> call = query / 512 % 2 == 0 ? traffic(batch, 100, 0.1) : traffic(batch, 1000, 1);
      assertThat(watch.holds(call, false)).isTrue();
    }
    assertThat(watch.holds(traffic(512, 1000, 0.1), false)).isFalse();
  }

  @Test
  void aCallAmongDenserRowsEndsItUnlessAFilterExplainsThat() {
    Watch watch = new Watch(List.of(outlook(1024, 1000, 0.1)));

    assertThat(watch.holds(traffic(512, 300, 1), true)).isTrue();
    assertThat(watch.holds(traffic(512, 300, 1), false)).isFalse();
  }

  /** First hits at up to twice a distance, and later ones up to a share further. */
  private List<Reach> traffic(int queries, double distance, double share) {
    return Stream.generate(() -> random.nextDouble(distance, 2 * distance))
        .limit(queries)
        .map(first -> new Reach(first, first * (1 + share * random.nextDouble(0.1, 1)), 1, 0))
        .toList();
  }

  private Outlook outlook(int queries, double distance, double share) {
    List<Reach> sample = traffic(queries, distance, share);
    return new Outlook(
        List.of(
            sample.stream().mapToDouble(Reach::first).toArray(),
            sample.stream().mapToDouble(Reach::later).toArray()),
        new double[queries],
        0.99);
  }
}

package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.calibrate.Rung;
import io.octex.runtime.audit.Outlook.Reach;
import io.octex.runtime.audit.Watch.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchTest {
  private final Random random = new Random(1);
  private final Evidence evidence = new Evidence(0.99, () -> 1024);
  private final Watch watch = new Watch(evidence, 0.99);

  @Test
  void trafficLikeTheSampleNeverEndsItsLesson() {
    learn(traffic(384, 100, 1));

    for (int call = 0; call < 500; call++) {
      assertThat(judge(traffic(call % 2 == 0 ? 512 : 1, 100, 1))).isEqualTo(Verdict.HOLDS);
    }
  }

  @Test
  void hitsThatAreMoreAlikeThanUsualEndIt() {
    learn(traffic(1024, 100, 1));

    assertThat(judge(traffic(512, 100, 0.4))).isEqualTo(Verdict.ENDED);
  }

  @Test
  void oneStrangeQueryEndsNoLessonHoweverPopularItIs() {
    learn(traffic(1024, 100, 1));
    List<Reach> popular = traffic(1, 1000, 1);

    for (int call = 0; call < 100; call++) {
      assertThat(judge(popular)).isEqualTo(Verdict.HOLDS);
    }
    assertThat(judge(traffic(5, 1000, 1))).isEqualTo(Verdict.ENDED);
  }

  @Test
  void batchesThatTakeTurnsKeepTheirLessons() {
    List<Reach> far = traffic(512, 1000, 1);
    List<Reach> flat = traffic(512, 100, 0.1);
    Lesson ofFlat = learn(flat);
    assertThat(judge(far)).isEqualTo(Verdict.ENDED);
    Lesson ofFar = learn(far);

    for (int turn = 0; turn < 3; turn++) {
      assertThat(judge(flat)).isEqualTo(Verdict.ENDED);
      assertThat(evidence.lesson()).isSameAs(ofFlat);
      assertThat(judge(far)).isEqualTo(Verdict.ENDED);
      assertThat(evidence.lesson()).isSameAs(ofFar);
    }
  }

  @Test
  void eachKindOfNearerCallIsToBeAuditedOnce() {
    learn(traffic(1024, 1000, 0.1));

    assertThat(judge(traffic(512, 300, 1))).isEqualTo(Verdict.UNTRIED);
    assertThat(judge(traffic(512, 300, 1))).isEqualTo(Verdict.HOLDS);
    assertThat(judge(traffic(512, 300, 0.4))).isEqualTo(Verdict.UNTRIED);
    assertThat(judge(traffic(512, 300, 0.4))).isEqualTo(Verdict.HOLDS);
  }

  /** First hits at up to twice a distance, and later ones up to a share further. */
  private List<Reach> traffic(int queries, double distance, double share) {
    return Stream.generate(() -> random.nextDouble(distance, 2 * distance))
        .limit(queries)
        .map(first -> new Reach(first, first * (1 + share * random.nextDouble(0.1, 1))))
        .toList();
  }

  private Lesson learn(List<Reach> sample) {
    Outlook outlook =
        new Outlook(
            sample.stream().mapToDouble(Reach::first).toArray(),
            sample.stream().mapToDouble(Reach::later).toArray(),
            new double[sample.size()],
            0.99);
    Lesson lesson =
        new Lesson(
            Calibration.Point.exact(10, 0.99), Rung.LOWEST, RecallEstimate.EMPTY, List.of(outlook));
    evidence.learn(evidence.draw(), lesson);
    return lesson;
  }

  private Verdict judge(List<Reach> queries) {
    return watch.judge(Objects.requireNonNull(evidence.lesson()), queries, 0);
  }
}

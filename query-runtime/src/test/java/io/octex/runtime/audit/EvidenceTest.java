package io.octex.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.calibrate.Rung;
import io.octex.runtime.ids.IdFilter;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvidenceTest {
  private static final int CAPACITY = 1024;

  private final Evidence evidence = new Evidence(0.99, () -> CAPACITY);
  private int next;

  @Test
  void aFitIsDueOnceThereAreEnoughQueriesAndEachTimeThatTheyDouble() {
    List<Integer> fits = new ArrayList<>();
    for (int i = 0; i < 2 * CAPACITY && evidence.room() > 0; i++) {
      evidence.gather(fresh(1), 1);
      if (evidence.due() > 0) {
        fits.add(evidence.due());
        learn();
      }
    }

    assertThat(fits).containsExactly(384, 768, 1024);
  }

  @Test
  void aQueryThatIsRepeatedCountsOnce() {
    List<SampledQuery> probe = fresh(1);
    for (int i = 0; i < 10_000; i++) {
      evidence.gather(probe, 1);
    }
    assertThat(evidence.due()).isZero();

    evidence.gather(fresh(CAPACITY), CAPACITY);
    learn();
    List<SampledQuery> other = fresh(1);
    assertThat(evidence.admit(other)).hasSize(1);
    assertThat(evidence.admit(other)).isEmpty();
  }

  @Test
  void aVectorThatComesAgainWithAFilterIsAuditedAndFittedWithThat() {
    settle();
    SampledQuery known = evidence.draw().queries().get(0);
    Restriction other = new Restriction(List.of(), IdFilter.NONE, null, "doc", 1);
    SampledQuery again = SampledQuery.of(known.vector(), new SoftReference<>(other), 0);

    assertThat(evidence.admit(List.of(known))).isEmpty();
    assertThat(evidence.admit(List.of(again, again))).containsExactly(again);
    assertThat(evidence.draw().queries()).contains(again).doesNotContain(known);
  }

  @Test
  void gatheringEndsWhereTheSameFewQueriesComeAgainAndAgain() {
    List<SampledQuery> all = fresh(400);
    evidence.gather(all, 400);
    learn();
    for (int i = 0; i < 20; i++) {
      evidence.gather(all, 400);
    }

    assertThat(evidence.room()).isZero();
    assertThat(evidence.due()).isZero();
  }

  @Test
  void aSampleThatIsNearlyFullIsNotFittedAgain() {
    evidence.gather(fresh(CAPACITY - 20), CAPACITY);
    learn();

    assertThat(evidence.room()).isZero();
  }

  @Test
  void anEndedLessonLeavesNoSampleAndIsAFloorUntilAuditsCallForLess() {
    Lesson lesson = settle();

    evidence.end(lesson);

    assertThat(evidence.lesson()).isNull();
    assertThat(evidence.draw().queries()).isEmpty();
    Lesson next = settle();
    assertThat(evidence.draw().ended()).isSameAs(lesson);
    assertThat(roundsUntilStale(next, 0.001)).isPositive();
    assertThat(evidence.draw().ended()).isNull();
  }

  @Test
  void aFitFromBeforeALessonEndedIsDropped() {
    Lesson lesson = settle();
    Evidence.Draw stale = evidence.draw();
    evidence.end(lesson);

    evidence.learn(stale, lesson);

    assertThat(evidence.lesson()).isNull();
  }

  @Test
  void trafficThatGetsItsRecallIsLeftAlone() {
    Lesson lesson = settle();

    assertThat(roundsUntilStale(lesson, 0.008)).isEqualTo(-1);
    assertThat(evidence.lesson()).isEqualTo(lesson);
  }

  @Test
  void aSlightShortfallLeadsToAFitAndAClearOneEndsTheLesson() {
    Lesson lesson = settle();
    assertThat(roundsUntilStale(lesson, 0.012)).isEqualTo(16);

    List<SampledQuery> hard = evidence.admit(fresh(64));
    evidence.judge(lesson, hard, missing(0.1));

    assertThat(evidence.lesson()).isNull();
    assertThat(evidence.draw().queries()).containsExactlyInAnyOrderElementsOf(hard);
  }

  @Test
  void theEffortFallsLaterAfterEachLessonThatProvedWrong() {
    assertThat(roundsUntilStale(settle(), 0.001)).isEqualTo(16);

    evidence.end(settle());

    assertThat(roundsUntilStale(settle(), 0.001)).isEqualTo(32);
  }

  private int roundsUntilStale(Lesson lesson, double missed) {
    for (int round = 1; round < 100; round++) {
      evidence.judge(lesson, evidence.admit(fresh(64)), missing(missed));
      if (evidence.isStale()) {
        return round;
      }
    }
    return -1;
  }

  private Lesson settle() {
    evidence.gather(fresh(CAPACITY), CAPACITY);
    return learn();
  }

  private Lesson learn() {
    Lesson lesson =
        new Lesson(
            Calibration.Point.exact(10, 0.99), Rung.LOWEST, missing(0.008), new Watch(List.of()));
    evidence.learn(evidence.draw(), lesson);
    return lesson;
  }

  private static RecallEstimate missing(double share) {
    return new RecallEstimate(64, 64 * share, 6.4 * share);
  }

  private List<SampledQuery> fresh(int count) {
    return Stream.generate(() -> SampledQuery.of(new float[] {next++}, null, 0))
        .limit(count)
        .toList();
  }
}

package io.octex.lattice.calibrate;

import io.octex.lattice.engine.Effort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the cheapest rung of a {@link Ladder} for a recall. It climbs in long steps, each time in
 * the way that spares the most misses for its price, and then gives back what is not needed. So it
 * finds by itself whether some queries need a longer walk, a deeper rerank or landmarks.
 */
public final class EffortSearch {
  private static final int FIRST_LANDMARKS = 3;

  private static final List<Rung> LONG_STEPS =
      List.of(
          new Rung(6, 0, 0, 0),
          new Rung(0, 2, 0, 0),
          new Rung(0, 0, 2, 0),
          new Rung(0, 0, 0, FIRST_LANDMARKS));

  private static final List<Rung> SHORT_STEPS =
      List.of(
          new Rung(1, 0, 0, 0), new Rung(0, 1, 0, 0), new Rung(0, 0, 1, 0), new Rung(0, 0, 0, 1));

  /** A step has helped if it leaves at most this share of the misses. */
  private static final double HELPED = 0.93;

  /** A climb may overshoot, so it goes on to so many times the ceiling. */
  private static final double OVERSHOOT = 1.5;

  /** Where no rung reaches a recall, one with so many times the fewest misses will do. */
  private static final double NEARLY_BEST = 1.2;

  /** Keeps a step that is nearly free, or nearly harmless, from seeming infinitely good. */
  private static final double LEAST_CHANGE = 0.01;

  private final Ladder ladder;
  private final Function<Effort, Outcome> trial;
  private final double ceiling;
  private final Rung bottom;
  private final Rung top;

  /** No walk is wanted that costs more than the ceiling. */
  public EffortSearch(Ladder ladder, Function<Effort, Outcome> trial, double ceiling) {
    this(ladder, once(trial), ceiling, Rung.LOWEST, ladder.top());
  }

  private EffortSearch(
      Ladder ladder, Function<Effort, Outcome> trial, double ceiling, Rung bottom, Rung top) {
    this.ladder = ladder;
    this.trial = trial;
    this.ceiling = ceiling;
    this.bottom = bottom;
    this.top = top;
  }

  public Outcome at(Rung rung) {
    return trial.apply(ladder.effort(rung));
  }

  /** Whether a rung reaches a target, below the ceiling. */
  public boolean serves(Rung rung, double target) {
    return reaches(rung, target) && at(rung).cost() < ceiling;
  }

  /** A cheap rung that reaches the target or, if there is none, comes about as near as any. */
  public Rung find(Rung start, double target) {
    Rung found = climbAndDescend(start, target);
    return reaches(found, target) && top.landmarks() > 0 ? orOtherStart(found, target) : found;
  }

  /** Landmarks cost a fixed sum, which no short step can weigh, so each choice gets a search. */
  private Rung orOtherStart(Rung found, double target) {
    boolean adding = found.landmarks() == 0;
    EffortSearch other =
        new EffortSearch(
            ladder,
            trial,
            at(found).cost(),
            bottom.withLandmarks(adding ? 1 : 0),
            top.withLandmarks(adding ? top.landmarks() : 0));
    Rung high = other.climb(found.withLandmarks(adding ? FIRST_LANDMARKS : 0), target);
    if (!reaches(high, target) || at(high).cost() > OVERSHOOT * at(found).cost()) {
      return found;
    }
    Rung second = other.climbAndDescend(high, target);
    return at(second).price() < at(found).price() ? second : found;
  }

  private Rung climbAndDescend(Rung start, double target) {
    Rung high = climb(start.within(bottom, top), target);
    double wanted = reaches(high, target) ? target : 1 - NEARLY_BEST * misses(high);
    return descend(descend(high, wanted, LONG_STEPS), wanted, SHORT_STEPS);
  }

  /** Tries whether more work in one way lets the others give back more than it costs. */
  public Rung balance(Rung found, double target) {
    Rung best = found;
    for (Rung step : SHORT_STEPS) {
      List<Rung> others = SHORT_STEPS.stream().filter(other -> !other.equals(step)).toList();
      while (reaches(best, target)) {
        Rung traded = descend(move(best, 1, step), target, others);
        if (!reaches(traded, target) || at(traded).price() >= at(best).price()) {
          break;
        }
        best = traded;
      }
    }
    return best;
  }

  /** The next rung in all ways, unless this is the top. */
  public Optional<Rung> above(Rung rung) {
    return Optional.of(move(rung, 1, inAllWays(rung, 1))).filter(next -> !next.equals(rung));
  }

  /** Returns the first rung that reaches the target, or else the one with the fewest misses. */
  private Rung climb(Rung start, double target) {
    Rung best = start;
    for (Rung now = start; !reaches(now, target) && at(now).cost() < OVERSHOOT * ceiling; ) {
      Rung from = now;
      now =
          LONG_STEPS.stream()
              .map(step -> move(from, 1, step))
              .filter(next -> misses(next) <= HELPED * misses(from))
              .max(Comparator.comparingDouble(next -> gain(from, next) / expense(from, next)))
              .orElse(move(from, 1, inAllWays(from, 2)));
      if (now.equals(from)) {
        break;
      }
      best = misses(now) < misses(best) ? now : best;
    }
    return best;
  }

  /**
   * Steps down for as long as the target holds, each time in the way that harms least. It returns
   * the cheapest rung on the way, since a lower one can cost more, as one without landmarks may.
   */
  private Rung descend(Rung start, double target, List<Rung> steps) {
    List<Rung> open = new ArrayList<>(steps);
    Rung best = start;
    for (Rung now = start; ; ) {
      Rung from = now;
      open.removeIf(
          step -> move(from, -1, step).equals(from) || !reaches(move(from, -1, step), target));
      if (open.isEmpty()) {
        return best;
      }
      now =
          open.stream()
              .map(step -> move(from, -1, step))
              .max(Comparator.comparingDouble(next -> expense(next, from) / gain(next, from)))
              .orElseThrow();
      best = at(now).price() <= at(best).price() ? now : best;
    }
  }

  /** For where no one way helps without the others. Landmarks must have proved their worth. */
  private static Rung inAllWays(Rung from, int levels) {
    return new Rung(3 * levels, levels, levels, from.landmarks() == 0 ? 0 : levels);
  }

  private Rung move(Rung from, int times, Rung step) {
    return from.plus(times, step).within(bottom, top);
  }

  private boolean reaches(Rung rung, double target) {
    return at(rung).trusted() >= target;
  }

  private double misses(Rung rung) {
    return Math.max(Double.MIN_NORMAL, 1 - at(rung).trusted());
  }

  private double gain(Rung lower, Rung upper) {
    return Math.max(LEAST_CHANGE, StrictMath.log(misses(lower) / misses(upper)));
  }

  private double expense(Rung lower, Rung upper) {
    return Math.max(LEAST_CHANGE, StrictMath.log(at(upper).price() / at(lower).price()));
  }

  private static Function<Effort, Outcome> once(Function<Effort, Outcome> trial) {
    Map<Effort, Outcome> outcomes = new HashMap<>();
    return effort -> outcomes.computeIfAbsent(effort, trial);
  }
}

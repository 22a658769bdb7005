package io.octex.lattice.calibrate;

import io.octex.lattice.calibrate.Trial.Outcome;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Climbs {@link Ladder}s for one number of hits, and picks the cheapest effort for a recall. */
final class EffortSearch {
  /** Three steps between rungs bring the cost within a few percent of the least. */
  private static final int REFINEMENTS = 3;

  /** A climb has stalled if so many times the cost still leave this share of the misses. */
  private static final double STALLED_COST = 4;

  private static final double STALLED_MISSES = 0.8;

  /**
   * As shares of the misses that a target allows: a gain too slight to count, and the most that
   * holes explain.
   */
  private static final double PLATEAU = 0.2;

  private static final double HOLE_MISSES = 3;

  /** A pool of so many candidates halves the speed at which a GPU reads. */
  private static final double HALVING_POOL = 1000;

  private final Function<List<Effort>, List<Outcome>> trial;
  private final int rows;
  private final double exactCost;
  private final int k;
  private final boolean margin;
  private final List<Outcome> outcomes = new ArrayList<>();

  /**
   * Takes a trial of efforts that differ only in their rerank.
   *
   * @param margin whether an effort must also have the {@link Margin}'s least slacks
   */
  EffortSearch(Shard shard, Function<List<Effort>, List<Outcome>> trial, int k, boolean margin) {
    this.trial = trial;
    this.k = k;
    this.margin = margin;
    rows = shard.rows();
    exactCost = Costs.of(shard.model()).exact(rows);
  }

  /** Climbs from a rung to the top target, and returns the rungs, each with its deepest rerank. */
  List<Outcome> climb(Ladder ladder, Effort first, double top) {
    List<Outcome> rungs = new ArrayList<>();
    Outcome lastGain = null;
    for (Optional<Effort> rung = Optional.of(first);
        rung.isPresent() && rung.get().pool() < rows; ) {
      Outcome outcome = measure(ladder, rung.get());
      rungs.add(outcome);
      if (lastGain == null || 1 - outcome.recall() <= STALLED_MISSES * (1 - lastGain.recall())) {
        lastGain = outcome;
      }
      if (suffices(outcome, top)
          || (outcome.recall() == 1 && allows(outcome, top))
          || outcome.cost() > Math.min(exactCost, STALLED_COST * lastGain.cost())) {
        break;
      }
      rung = ladder.next(rung.get(), outcome.expansions());
    }
    return rungs;
  }

  /** Tries efforts between the two rungs that a target lies between. */
  void refine(Ladder ladder, List<Outcome> rungs, double target) {
    for (int i = 1; i < rungs.size(); i++) {
      Outcome lower = rungs.get(i - 1);
      Outcome upper = rungs.get(i);
      for (int step = 0;
          step < REFINEMENTS && !suffices(lower, target) && suffices(upper, target);
          step++) {
        Optional<Effort> between = ladder.between(lower.effort(), upper.effort());
        if (between.isEmpty()) {
          break;
        }
        Outcome middle = measure(ladder, between.get());
        if (suffices(middle, target)) {
          upper = middle;
        } else {
          lower = middle;
        }
      }
    }
  }

  /** The cheapest walk so far that reaches the target, unless exact search is cheaper still. */
  Calibration.Point cheapest(double target) {
    return cheapest(each -> suffices(each, target))
        .or(() -> onPlateau(target))
        .map(best -> new Calibration.Point(k, target, best.recall(), best.cost(), best.effort()))
        .orElse(new Calibration.Point(k, target, 1, 0, Effort.EXACT));
  }

  /**
   * A few rows may be linked only through a family that a trial hides, and then no effort finds
   * them. Real queries meet no such hole. So a walk will do if the rows as they are reach the
   * target, and more effort gains nothing. Its recall is reported as it was measured.
   */
  private Optional<Outcome> onPlateau(double target) {
    double best = outcomes.stream().mapToDouble(Outcome::recall).max().orElse(0);
    double least = Math.max(best - PLATEAU * (1 - target), 1 - HOLE_MISSES * (1 - target));
    return cheapest(
            each -> each.trusted() >= target && allows(each, target) && each.recall() >= least)
        .filter(
            walk -> outcomes.stream().anyMatch(each -> each.expansions() > 2 * walk.expansions()));
  }

  private Optional<Outcome> cheapest(Predicate<Outcome> condition) {
    return outcomes.stream()
        .filter(each -> each.cost() < exactCost && condition.test(each))
        .min(
            Comparator.comparingDouble(
                each -> each.cost() * (1 + each.effort().pool() / HALVING_POOL)));
  }

  private boolean suffices(Outcome outcome, double target) {
    return Math.min(outcome.recall(), outcome.trusted()) >= target
        && allows(outcome, target)
        && (!margin || Margin.losesFew(outcome, target));
  }

  private boolean allows(Outcome outcome, double target) {
    return !margin || Margin.allows(outcome.effort(), target);
  }

  private Outcome measure(Ladder ladder, Effort rung) {
    outcomes.addAll(trial.apply(ladder.reranks(rung)));
    return outcomes.get(outcomes.size() - 1);
  }
}

package io.octex.lattice.calibrate;

import io.octex.lattice.calibrate.Trial.Outcome;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.model.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Climbs the {@link Ladder} for one number of hits, and picks the cheapest effort for a recall. */
final class Climb {
  /** Three steps between rungs bring the cost within a few percent of the least. */
  private static final int REFINEMENTS = 3;

  /** A climb has stalled if so many times the cost still leave this share of the misses. */
  private static final double STALLED_COST = 4;

  private static final double STALLED_MISSES = 0.8;

  private final int rows;
  private final double exactCost;
  private final List<Trial> trials;
  private final int k;
  private final boolean margin;
  private final Ladder ladder;
  private final List<Outcome> outcomes = new ArrayList<>();

  /** The rungs climbed, each with its deepest rerank. */
  private final List<Outcome> rungs = new ArrayList<>();

  /** An effort must pass all the trials and, if they are of the index's rows, keep the margin. */
  Climb(Shard shard, List<Trial> trials, int k, double share, boolean margin) {
    this.trials = trials;
    this.k = k;
    this.margin = margin;
    rows = shard.rows();
    exactCost = Costs.of(shard.model()).exact(rows);
    Settings settings = shard.model().settings();
    ladder = margin ? new Ladder(settings, k, share, Margin.POOL) : new Ladder(settings, k, share);
  }

  /** Climbs by sketches and, if they do not reach the top target, again by full vectors. */
  void upTo(double lowest, double top) {
    Effort first = margin ? ladder.firstWithMargin(lowest) : ladder.first();
    if (!climb(first, top)) {
      climb(first.onFullVectors(), top);
    }
  }

  /** Tries efforts between the two rungs that a target lies between. */
  void refine(double target) {
    for (int i = 1; i < rungs.size(); i++) {
      Outcome lower = rungs.get(i - 1);
      Outcome upper = rungs.get(i);
      for (int step = 0;
          step < REFINEMENTS && !suffices(lower, target) && suffices(upper, target);
          step++) {
        Optional<Effort> between = ladder.between(lower.effort(), upper.effort());
        if (between.isEmpty() || lower.effort().fullVectors() != upper.effort().fullVectors()) {
          break;
        }
        Outcome middle = measure(between.get());
        if (suffices(middle, target)) {
          upper = middle;
        } else {
          lower = middle;
        }
      }
    }
  }

  /**
   * Where no walk keeps the whole margin, the best one that reaches the target serves better than
   * exact search would.
   */
  Calibration.Point cheapest(double target) {
    List<Outcome> walks = outcomes.stream().filter(each -> each.cost() < exactCost).toList();
    return walks.stream()
        .filter(each -> suffices(each, target))
        .min(Comparator.comparingDouble(Outcome::cost))
        .or(
            () ->
                walks.stream()
                    .filter(each -> each.trusted() >= target)
                    .max(Comparator.comparingDouble(Outcome::trusted)))
        .map(
            best ->
                new Calibration.Point(
                    k,
                    target,
                    Math.max(target, expected(best.recall())),
                    best.cost(),
                    best.effort()))
        .orElse(new Calibration.Point(k, target, 1, 0, Effort.EXACT));
  }

  /** Returns whether it got to the top target, or to where nothing is left to find. */
  private boolean climb(Effort first, double top) {
    Outcome lastGain = null;
    for (Optional<Effort> rung = Optional.of(first);
        rung.isPresent() && rung.get().pool() < rows; ) {
      Outcome outcome = measure(rung.get());
      rungs.add(outcome);
      if (suffices(outcome, top) || (outcome.recall() == 1 && allows(outcome, top))) {
        return true;
      }
      if (lastGain == null || 1 - outcome.recall() <= STALLED_MISSES * (1 - lastGain.recall())) {
        lastGain = outcome;
      }
      if (outcome.cost() > Math.min(exactCost, STALLED_COST * lastGain.cost())) {
        return outcome.recall() >= top;
      }
      rung = ladder.next(rung.get(), outcome.expansions());
    }
    return false;
  }

  private boolean suffices(Outcome outcome, double target) {
    return expected(outcome.trusted()) >= target && allows(outcome, target);
  }

  private boolean allows(Outcome outcome, double target) {
    return !margin || Margin.allows(outcome.effort(), target);
  }

  private double expected(double recall) {
    return margin ? Margin.expected(recall) : recall;
  }

  private Outcome measure(Effort rung) {
    List<Effort> efforts = ladder.reranks(rung);
    List<List<Outcome>> byTrial = trials.stream().map(trial -> trial.measure(efforts)).toList();
    for (int i = 0; i < efforts.size(); i++) {
      int rerank = i;
      outcomes.add(
          byTrial.stream().map(each -> each.get(rerank)).reduce(Outcome::worse).orElseThrow());
    }
    if (Boolean.getBoolean("debug2"))
      System.out.println(k + " " + outcomes.get(outcomes.size() - 1));
    return outcomes.get(outcomes.size() - 1);
  }
}

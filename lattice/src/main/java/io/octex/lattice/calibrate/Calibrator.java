package io.octex.lattice.calibrate;

import io.octex.lattice.calibrate.Trial.Outcome;
import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.ShardBatch;
import io.octex.lattice.model.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/**
 * Calibrates one shard, for the usual numbers of hits and recalls.
 *
 * @param share of the index's rows that the shard holds
 * @param source what the queries are
 * @param target a recall to calibrate for beside the usual ones
 */
public record Calibrator(Shard shard, double share, Calibration.Source source, double target) {
  /** The most queries that a calibration uses. */
  public static final int QUERIES = 4096;

  private static final double[] TARGETS = {0.9, 0.95, 0.99, 0.995, Calibration.TOP_TARGET};

  /**
   * Numbers of hits that share one exact search. Recall at a large k averages over more hits, so
   * fewer queries give the same standard error.
   */
  private record Tier(int queries, List<Integer> hits) {}

  private static final List<Tier> TIERS =
      List.of(
          new Tier(QUERIES, List.of(Calibration.K)),
          new Tier(768, List.of(30, 100)),
          new Tier(256, List.of(300, 1000, Limits.MAX_K)));

  /** Fewer real queries could pass a weak effort by luck, so they keep the least slacks too. */
  private static final int ENOUGH_QUERIES = 500;

  /** A rerank of this many rows shows that sketches hardly put them in order. */
  private static final int DEEP_RERANK = 128;

  /** Takes queries in a random order. */
  public Calibration run(List<float[]> queries) {
    return runTiers(TIERS, queries);
  }

  /** The points for {@link Calibration#K} hits alone. */
  public Calibration runForUsualK(List<float[]> queries) {
    return runTiers(TIERS.subList(0, 1), queries);
  }

  private Calibration runTiers(List<Tier> tiers, List<float[]> queries) {
    List<Calibration.Point> points =
        tiers.stream().flatMap(tier -> run(tier, queries).stream()).toList();
    return new Calibration(source, choose(tiers.get(0), queries).size(), points);
  }

  private List<Calibration.Point> run(Tier tier, List<float[]> queries) {
    boolean margin = isOfRows() || queries.size() < ENOUGH_QUERIES;
    List<float[]> chosen = choose(tier, queries);
    // Twice the hits, so that rows that tie with the last are seen.
    int depth =
        Math.min(Limits.MAX_K, 2 * Collections.max(tier.hits()) + (isOfRows() ? Family.DEPTH : 0));
    List<Calibration.Point> points = new ArrayList<>();
    try (ShardBatch batch = shard.newBatch(chosen.size())) {
      TrialQueries plain = TrialQueries.plain(batch, chosen, depth);
      TrialQueries fresh = isOfRows() ? plain.withoutFamilies(shard, batch, depth) : plain;
      for (int k : tier.hits()) {
        Trial asTheyAre = new Trial(shard, batch, plain, k, share);
        Trial asIfNew = new Trial(shard, batch, fresh, k, share);
        points.addAll(
            pointsFor(
                k,
                margin,
                isOfRows()
                    ? efforts ->
                        Margin.combine(asTheyAre.measure(efforts), asIfNew.measure(efforts))
                    : asTheyAre::measure));
      }
    }
    return points;
  }

  /**
   * Walks go by sketches and, where those need a deep rerank for the target, also by full vectors.
   */
  private List<Calibration.Point> pointsFor(
      int k, boolean margin, Function<List<Effort>, List<Outcome>> trial) {
    double[] targets =
        DoubleStream.concat(DoubleStream.of(TARGETS), DoubleStream.of(target))
            .filter(each -> each < 1)
            .distinct()
            .sorted()
            .toArray();
    double top = targets[targets.length - 1];
    Settings settings = shard.model().settings();
    EffortSearch climb = new EffortSearch(shard, trial, k, margin);
    for (boolean fullVectors : List.of(false, true)) {
      for (Ladder ladder :
          margin || k > Calibration.K
              ? List.of(Ladder.roomy(settings, k, share))
              : Ladder.both(settings, k, share)) {
        // In a blurred family the pool alone bounds a walk, and it would grow with each lower rung.
        double lowest = fullVectors ? Math.min(target, top) : targets[0];
        Effort first = margin ? ladder.firstWithMargin(lowest) : ladder.first();
        List<Outcome> rungs = climb.climb(ladder, fullVectors ? first.onFullVectors() : first, top);
        if (k == Calibration.K) {
          climb.refine(ladder, rungs, target);
        }
      }
      Effort best = climb.cheapest(Math.min(target, top)).effort();
      if (!best.exact() && best.rerank() < Math.max(DEEP_RERANK, 4 * k)) {
        break;
      }
    }
    return Arrays.stream(targets).mapToObj(climb::cheapest).toList();
  }

  /** A row is used twice: as it is, and without its family. */
  private List<float[]> choose(Tier tier, List<float[]> queries) {
    return queries.subList(0, Math.min(queries.size(), tier.queries() / (isOfRows() ? 2 : 1)));
  }

  private boolean isOfRows() {
    return source != Calibration.Source.QUERIES;
  }
}

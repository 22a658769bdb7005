package io.octex.lattice.calibrate;

import io.octex.lattice.data.Limits;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Shard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;

/** Calibrates one shard, for the usual numbers of hits and recalls. */
public final class Calibrator {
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

  private Calibrator() {}

  /**
   * Calibrates for the usual targets and for {@code target}.
   *
   * @param share of the index's rows that the shard holds
   * @param queries in a random order: the user's, or a sample of the index's rows
   */
  public static Calibration run(
      Shard shard, double share, Calibration.Source source, List<float[]> queries, double target) {
    double[] targets =
        DoubleStream.concat(DoubleStream.of(TARGETS), DoubleStream.of(target))
            .filter(each -> each < 1)
            .distinct()
            .sorted()
            .toArray();
    boolean margin = source != Calibration.Source.QUERIES;
    int uses = margin ? 2 : 1; // A row is used as it is, and again without its family.
    List<Calibration.Point> points = new ArrayList<>();
    try (Batch batch = shard.newBatch(Math.min(queries.size(), QUERIES / uses))) {
      for (Tier tier : TIERS) {
        List<float[]> chosen = queries.subList(0, Math.min(queries.size(), tier.queries() / uses));
        // Twice the hits, so that rows that tie with the last are seen.
        int depth =
            Math.min(Limits.MAX_K, 2 * Collections.max(tier.hits()) + (margin ? Family.DEPTH : 0));
        Probes plain = Probes.plain(batch, chosen, depth);
        List<Probes> probes =
            margin ? List.of(plain, plain.withoutFamilies(shard, batch, depth)) : List.of(plain);
        for (int k : tier.hits()) {
          List<Trial> trials =
              probes.stream().map(each -> new Trial(shard, batch, each, k, share)).toList();
          Climb climb = new Climb(shard, trials, k, share, margin);
          climb.upTo(targets[0], targets[targets.length - 1]);
          if (k == Calibration.K) {
            climb.refine(target);
          }
          Arrays.stream(targets).mapToObj(climb::cheapest).forEach(points::add);
        }
      }
    }
    return new Calibration(source, Math.min(queries.size(), QUERIES / uses), points);
  }
}

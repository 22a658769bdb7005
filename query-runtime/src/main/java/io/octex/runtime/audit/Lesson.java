package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.EffortSearch;
import io.octex.lattice.calibrate.Outcome;
import io.octex.lattice.calibrate.RecallEstimate;
import io.octex.lattice.calibrate.Rung;
import io.octex.lattice.calibrate.Trial;
import io.octex.lattice.data.Metric;
import io.octex.lattice.model.Lengths;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The effort that a sample of queries has shown to be enough.
 *
 * @param rung where the next fit starts
 * @param estimate what the sample got
 * @param watch has no outlooks where the effort is not fitted to the sample
 */
record Lesson(Calibration.Point point, Rung rung, RecallEstimate estimate, Watch watch) {
  /**
   * Finds the cheapest walk that serves the queries among all built rows, and then raises it until
   * it serves them as they were asked. So what is scanned, as narrow filters and upserted rows are,
   * cannot talk the effort down. It is no less than that of a lesson that has ended, and so serves
   * that one's queries too.
   *
   * @param exactAtWorst whether to end with exact search if no walk serves, and not with the best
   */
  static Lesson fit(Corpus corpus, Kind kind, Evidence.Draw draw, boolean exactAtWorst) {
    List<SampledQuery> queries = draw.queries();
    Replay replay = Replay.plain(corpus, kind, queries);
    Trial trial = replay.trial();
    EffortSearch efforts = trial.efforts();
    Rung rung = plainRung(trial, draw, kind.target());
    boolean serves = efforts.serves(rung, kind.target());
    Replay asked = Replay.asAsked(corpus, kind, queries);
    if (!asked.isPlain()) {
      replay = asked;
      trial = asked.trial();
    }
    while (serves || !exactAtWorst) {
      Calibration.Point point = pointOf(corpus, kind, efforts.at(rung));
      Trial.Found found = replay.search(point);
      double[] missed = trial.missed(found);
      RecallEstimate estimate = RecallEstimate.of(missed);
      // Few queries may be left of those with lists of ids, and then their mean must do.
      double shown = missed.length < queries.size() ? estimate.recall() : estimate.trusted();
      if (!serves || shown >= kind.target()) {
        Stream<Outlook> earlier =
            Stream.ofNullable(draw.ended()).flatMap(each -> each.watch().outlooks().stream());
        List<Outlook> outlooks =
            Stream.concat(Stream.of(outlook(corpus, kind, replay, found, missed)), earlier)
                .limit(Watch.MAX_OUTLOOKS)
                .toList();
        return new Lesson(point, rung, estimate, new Watch(outlooks));
      }
      Optional<Rung> above = efforts.above(rung);
      rung = above.orElse(rung);
      serves = above.isPresent() && efforts.at(rung).cost() < corpus.subject().ceiling();
    }
    return exact(kind, rung, queries.size());
  }

  /** For too few queries to fit to: the generous effort if they reach the target with it. */
  static Lesson ofFew(Corpus corpus, Kind kind, List<SampledQuery> queries) {
    Calibration.Point generous = corpus.generous(kind);
    if (!corpus.isSmall()) {
      RecallEstimate estimate = measure(corpus, kind, queries, generous);
      if (estimate.recall() >= kind.target()) {
        return new Lesson(generous, Rung.LOWEST, estimate, new Watch(List.of()));
      }
    }
    return exact(kind, Rung.LOWEST, 0);
  }

  /** What some queries get, as they were asked, at a point. */
  static RecallEstimate measure(
      Corpus corpus, Kind kind, List<SampledQuery> queries, Calibration.Point point) {
    Replay replay = Replay.asAsked(corpus, kind, queries);
    return RecallEstimate.of(replay.trial().missed(replay.search(point)));
  }

  private static Rung plainRung(Trial trial, Evidence.Draw draw, double target) {
    Lesson ended = draw.ended();
    if (ended == null) {
      return trial.fit(draw.start(), target);
    }
    Rung floor = ended.rung();
    return trial.efforts().serves(floor, target) ? floor : trial.fit(floor, target).atLeast(floor);
  }

  private static Lesson exact(Kind kind, Rung rung, int queries) {
    return new Lesson(
        Calibration.Point.exact(kind.k(), kind.target()),
        rung,
        new RecallEstimate(queries, 0, 0),
        new Watch(List.of()));
  }

  /** A point's cost is that of all of the build's shards. */
  private static Calibration.Point pointOf(Corpus corpus, Kind kind, Outcome outcome) {
    double cost = outcome.cost() / corpus.rows().shards().shareOfBuild();
    return new Calibration.Point(kind.k(), kind.target(), outcome.recall(), cost, outcome.effort());
  }

  private static Outlook outlook(
      Corpus corpus, Kind kind, Replay replay, Trial.Found found, double[] missed) {
    Metric metric = corpus.rows().manifest().metric();
    double[] scales =
        replay.vectors().stream()
            .mapToDouble(query -> Outlook.scale(metric, () -> Lengths.of(query, 0, query.length)))
            .toArray();
    double[][] distances = found.distances();
    List<double[]> byRank =
        IntStream.range(0, Outlook.RANKS)
            .mapToObj(
                rank ->
                    IntStream.range(0, missed.length)
                        .mapToDouble(
                            query ->
                                rank < distances[query].length
                                    ? scales[query] * distances[query][rank]
                                    : Outlook.NO_HIT)
                        .toArray())
            .toList();
    return new Outlook(byRank, missed, kind.target());
  }
}

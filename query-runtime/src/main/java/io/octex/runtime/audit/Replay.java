package io.octex.runtime.audit;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.calibrate.Trial;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.Groups;
import io.octex.runtime.ids.IdFilter;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.predicate.Term;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.SearchedShards;
import io.octex.runtime.segment.Segments;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Searches for sampled queries again, at any effort, in the way that users' calls go. A query's own
 * row is hidden from it, so an index's own rows teach no less effort than fresh queries like them
 * need. For one thread.
 */
final class Replay implements Trial.Searches {
  /** Each list of ids takes a bit for every row, and a search of its own. */
  private static final int MAX_ID_LISTS = 64;

  /** What queries must have in common to share a search. */
  private record Scope(IdMask mask, @Nullable Groups groups) {}

  private record Search(List<float[]> vectors, List<Condition[]> conditions) {}

  private final Corpus corpus;
  private final Kind kind;
  private final Map<Scope, Search> searches = new LinkedHashMap<>();
  private final SearchedShards shards;
  private final boolean restricted;
  private final Term always;

  private Replay(Corpus corpus, Kind kind, SearchedShards shards, boolean restricted) {
    this.corpus = corpus;
    this.kind = kind;
    this.shards = shards;
    this.restricted = restricted;
    always = Term.always(shards.ids().size());
  }

  /** Searches all built rows, the deleted ones too, so that each query is one walk. */
  static Replay plain(Corpus corpus, Kind kind, List<SampledQuery> queries) {
    SearchedShards built = corpus.rows().shards().withoutFlat();
    Replay replay = new Replay(corpus, kind, built, false);
    Scope everything = new Scope(new IdMask(built.ids()), null);
    queries.forEach(query -> replay.add(everything, query, replay.always));
    return replay;
  }

  /** Searches as the users did. A query whose filter is gone, or no longer fits, goes without. */
  static Replay asAsked(Corpus corpus, Kind kind, List<SampledQuery> queries) {
    Segments rows = corpus.rows();
    Scope visible = new Scope(rows.passing(IdFilter.NONE), null);
    boolean restricted =
        visible.mask().excluded() > 0
            || queries.stream().anyMatch(query -> query.restriction() != null);
    Replay replay = new Replay(corpus, kind, rows.shards(), restricted);
    IdentityHashMap<Restriction, Term> bound = new IdentityHashMap<>();
    Set<IdFilter> lists = new HashSet<>();
    for (SampledQuery query : queries) {
      Restriction asked = query.restriction() == null ? null : query.restriction().get();
      if (asked == null) {
        replay.add(visible, query, replay.always);
      } else if (lists.contains(asked.lists())
          || (lists.size() < MAX_ID_LISTS && lists.add(asked.lists()))) {
        try {
          Term conditions = bound.computeIfAbsent(asked, each -> each.conditions(rows));
          replay.add(new Scope(rows.passing(asked.lists()), asked.groups(rows)), query, conditions);
        } catch (InvalidInputException e) {
          replay.add(visible, query, replay.always);
        }
      }
    }
    return replay;
  }

  /** Whether it searches as {@link #plain} does. */
  boolean isPlain() {
    return !restricted && shards.ids().size() == shards.built().size();
  }

  /** In the order of their hits. */
  List<float[]> vectors() {
    return searches.values().stream().flatMap(each -> each.vectors().stream()).toList();
  }

  Trial trial() {
    return new Trial(corpus.subject(), kind.k(), vectors().size(), this);
  }

  /** Searches as a call with this point would, which scans wherever that costs less. */
  Trial.Found search(Calibration.Point point) {
    return search(point, Integer.MAX_VALUE);
  }

  /** A walk that is said to cost nothing is never replaced by a scan. */
  @Override
  public Trial.Found search(Effort effort, int count) {
    Effort used = effort.exact() ? corpus.truth(kind.k()) : effort;
    return search(new Calibration.Point(kind.k(), kind.target(), Double.NaN, 0, used), count);
  }

  private Trial.Found search(Calibration.Point point, int count) {
    if (corpus.rows().isClosing()) {
      throw new CancellationException("the version is being freed");
    }

    List<double[]> distances = new ArrayList<>();
    List<Batch.Work> work = new ArrayList<>();
    searches.forEach(
        (scope, search) -> {
          int some = Math.min(search.vectors().size(), count - distances.size());
          HitBuffer hits =
              corpus
                  .rows()
                  .build()
                  .dispatcher()
                  .searchForAudit(
                      QueryVectors.of(search.vectors().subList(0, some)),
                      restricted ? search.conditions()::get : always,
                      new Goal(
                          shards,
                          kind.k(),
                          scope.mask(),
                          scope.groups(),
                          point,
                          Batch.OwnRow.HIDDEN,
                          false),
                      work::add);
          for (int query = 0; query < some; query++) {
            double[] own = new double[hits.count(query)];
            for (int rank = 0; rank < own.length; rank++) {
              own[rank] = corpus.distance(hits, query, rank);
            }
            distances.add(own);
          }
        });
    return new Trial.Found(
        distances.toArray(double[][]::new),
        work.stream().reduce(Batch.Work.NONE, Batch.Work::plus));
  }

  private void add(Scope scope, SampledQuery query, Term conditions) {
    Condition[] own = conditions.forQuery(query.number());
    Search search =
        searches.computeIfAbsent(scope, each -> new Search(new ArrayList<>(), new ArrayList<>()));
    search.vectors().add(query.vector());
    search.conditions().add(own);
  }
}

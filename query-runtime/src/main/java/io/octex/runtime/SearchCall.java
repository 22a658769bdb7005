package io.octex.runtime;

import io.octex.format.Manifest;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.QueryVectors;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.ColumnTable;
import io.octex.runtime.column.Selection;
import io.octex.runtime.filter.ShardIds;
import io.octex.runtime.predicate.Binder;
import io.octex.runtime.predicate.Term;
import io.octex.runtime.refresh.Snapshot;
import io.octex.runtime.search.Goal;
import io.octex.runtime.search.HitBuffer;
import io.octex.runtime.search.QueryConditions;
import io.octex.runtime.segment.LoadedVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call's options, bound to the snapshot that is to answer it. */
final class SearchCall {
  private final Snapshot snapshot;
  private final SearchOptions options;
  private final Selection selection;
  private final QueryConditions conditions;
  private final Goal goal;

  SearchCall(Snapshot snapshot, SearchOptions options, int queries) {
    Manifest manifest = snapshot.manifest();
    if (options.label() != null && !options.label().equals(manifest.label())) {
      throw new LabelMismatchException(options.label(), manifest.label());
    }
    this.snapshot = snapshot;
    this.options = options;
    ColumnTable columns = snapshot.version().columns();
    selection = new Selection(columns, options.select());
    List<Term> terms = new ArrayList<>();
    options.filter().clauses().forEach(clause -> terms.add(Binder.bind(clause, columns, queries)));
    List<?> excluded = options.excludedIds();
    if (excluded != null) {
      InvalidInputException.check(
          excluded.size() == queries,
          "there are " + excluded.size() + " excluded ids for " + queries + " queries");
      terms.add(query -> without(excluded.get(query)));
    }
    conditions = terms.isEmpty() ? QueryConditions.NONE : conditions(Term.junction(true, terms));
    double recall = Objects.requireNonNullElse(options.recall(), manifest.targetRecall());
    goal = snapshot.goal(options.k(), recall, options.filter().lists());
  }

  Answer search(QueryVectors queries) {
    HitBuffer found = snapshot.audits().search(queries, conditions, isFiltered(), goal);
    Double maxDistance = options.maxDistance();
    for (int query = 0; maxDistance != null && query < queries.count(); query++) {
      found.setCount(query, countWithin(found, query, maxDistance));
    }
    return answer(found);
  }

  Audit audit(float[][] queries) {
    return Audit.of(snapshot.audits().audit(queries, conditions, isFiltered(), goal));
  }

  private boolean isFiltered() {
    return !options.filter().equals(Filter.NONE);
  }

  private static QueryConditions conditions(Term term) {
    QueryConditions each =
        query -> {
          Condition[] bySegment = term.forQuery(query);
          return segment -> bySegment[segment];
        };
    return term instanceof Term.Fixed ? QueryConditions.same(each.of(0)) : each;
  }

  private Condition[] without(@Nullable Object id) {
    List<ShardIds> segments = snapshot.version().shards().ids();
    Condition[] others = new Condition[segments.size()];
    Arrays.fill(others, Condition.ALWAYS);
    if (id != null) {
      snapshot.find(id).ifPresent(at -> others[at.segment()] = Condition.except(at.position()));
    }
    return others;
  }

  private int countWithin(HitBuffer found, int query, double maxDistance) {
    Metric metric = snapshot.manifest().metric();
    int count = 0;
    while (count < found.count(query)
        && metric.isWithin(found.distance(query, count), maxDistance)) {
      count++;
    }
    return count;
  }

  private Answer answer(HitBuffer found) {
    Manifest manifest = snapshot.manifest();
    LoadedVersion version = snapshot.version();
    short[] segments = found.segments();
    int[] positions = found.positions();
    List<ShardIds> ids = version.shards().ids();
    short[] shards = new short[segments.length];
    for (int hit = 0; hit < shards.length; hit++) {
      shards[hit] = (short) ids.get(segments[hit]).shard();
    }
    long bytes = selection.bytes(segments, positions);
    if (bytes > options.maxColumnBytes()) {
      throw new AnswerTooLargeException(bytes, options.maxColumnBytes());
    }
    return new Answer(
        new Answer.Source(
            manifest.build(),
            snapshot.place().toString(),
            manifest.label(),
            manifest.metric(),
            manifest.shards().size(),
            options.k()),
        version.shardNumbers(),
        found.hits(),
        selection.read(segments, positions),
        shards);
  }
}

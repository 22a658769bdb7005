package io.octex.runtime.search;

import io.octex.lattice.calibrate.Calibration;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.filter.Condition;
import io.octex.runtime.column.Groups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Finds the best id of each of the k best groups, by searches for more than k ids. A query that
 * finds too few groups starts again with more ids. Where that would take too many, it keeps its
 * groups and searches the ids outside them, which gains a group each time however large they are.
 */
final class GroupedSearch {
  /** The first search is for so many ids a group, and each later one for so many times more. */
  private static final int GROWTH = 4;

  /** A walk needs a pool of twice its hits, so a search for more ids is exact. */
  private static final int MOST_WALKED = Effort.MAX_POOL / 2;

  /** The most ids that the queries of one search look at. */
  private static final int MOST_AT_ONCE = 1 << 20;

  private record Hit(int segment, int position, double distance) {}

  /** One query, with the groups that it has found so far. */
  private record Progress(int query, Set<Object> keys, List<Hit> hits) {
    Progress(int query) {
      this(query, new HashSet<>(), new ArrayList<>());
    }
  }

  private final QueryList queries;
  private final Goal goal;
  private final Groups groups;
  private final BiConsumer<QueryList, Goal> search;

  /** A query is counted at its first search alone. */
  private boolean isFirst = true;

  /** Takes some queries of one call, and the way to search for ids without regard to groups. */
  GroupedSearch(QueryList queries, Goal goal, Groups groups, BiConsumer<QueryList, Goal> search) {
    this.queries = queries;
    this.goal = goal;
    this.groups = groups;
    this.search = search;
  }

  void run() {
    List<Progress> pending = IntStream.range(0, queries.count()).mapToObj(Progress::new).toList();
    int ids = Math.min(Limits.MAX_K, GROWTH * goal.k());
    for (; !pending.isEmpty(); isFirst = false) {
      Sharing sharing = isFirst ? queries.sharing(0) : Sharing.of(pending.size(), false);
      List<Progress> left = new ArrayList<>();
      for (int first = 0; first < pending.size(); first += MOST_AT_ONCE / ids) {
        int end = Math.min(pending.size(), first + MOST_AT_ONCE / ids);
        left.addAll(advance(pending.subList(first, end), ids, sharing));
      }
      pending = left;
      if (GROWTH * ids <= MOST_WALKED) {
        ids *= GROWTH;
        pending = left.stream().map(each -> new Progress(each.query())).toList();
      }
    }
  }

  /** Searches for so many ids outside each query's groups, and returns those that need more. */
  private List<Progress> advance(List<Progress> some, int ids, Sharing sharing) {
    QueryList vectors = new QueryList(some.size());
    some.forEach(each -> vectors.addRange(queries, each.query(), each.query() + 1));
    HitBuffer found = HitBuffer.withoutIds(some.size(), goal.mask().hits(ids));
    Request request =
        new Request(vectors, goal.shards().format(), at -> filter(some.get(at)), sharing, found);
    search.accept(request.queries(0, request.vectors().count()), wider(ids));

    List<Progress> left = new ArrayList<>();
    HitRun run = new HitRun(goal.shards().ids(), goal.k());
    for (int at = 0; at < some.size(); at++) {
      Progress own = some.get(at);
      for (int rank = 0; rank < found.count(at) && own.hits().size() < goal.k(); rank++) {
        int segment = found.segment(at, rank);
        int position = found.position(at, rank);
        Object key = groups.keyOf(segment, position);
        if (key == null || own.keys().add(key)) {
          own.hits().add(new Hit(segment, position, found.distance(at, rank)));
        }
      }
      if (own.hits().size() < goal.k() && found.count(at) == ids) {
        left.add(own);
      } else {
        finish(own, run);
      }
    }
    return left;
  }

  private QueryFilter filter(Progress own) {
    QueryFilter asked = queries.filter(own.query());
    if (own.hits().isEmpty()) {
      return asked;
    }
    Condition[] conditions = new Condition[asked.conditions().size()];
    Arrays.setAll(
        conditions,
        segment -> {
          int[] ungrouped =
              own.hits().stream()
                  .filter(hit -> hit.segment() == segment)
                  .mapToInt(Hit::position)
                  .filter(position -> groups.keyOf(segment, position) == null)
                  .toArray();
          return Condition.all(
              List.of(
                  asked.conditions().get(segment),
                  groups.outside(segment, own.keys()),
                  Condition.except(ungrouped)));
        });
    return QueryFilter.of(query -> conditions, 0, goal.shards().ids(), goal.mask());
  }

  private Goal wider(int ids) {
    Calibration.Point point = goal.point();
    // Audits search for the point's k, which may be larger. If they cannot walk, no walk is
    // checked.
    if (!point.effort().walks() || Math.max(ids, GROWTH * point.k()) > MOST_WALKED) {
      point = Calibration.Point.exact(ids, point.target());
    } else if (ids > point.k()) {
      Effort effort = point.effort().widened((double) ids / point.k());
      double cost = point.cost() * effort.pool() / point.effort().pool();
      point = new Calibration.Point(ids, point.target(), point.recall(), cost, effort);
    }
    return new Goal(
        goal.shards(), ids, goal.mask(), null, point, goal.ownRow(), goal.counted() && isFirst);
  }

  /** A later search may find a nearer id that an earlier one missed, so they are sorted again. */
  private void finish(Progress own, HitRun run) {
    double sign = goal.shards().format().metric() == Metric.IP ? -1 : 1;
    own.hits().sort(Comparator.comparingDouble(hit -> sign * hit.distance()));
    for (int rank = 0; rank < own.hits().size(); rank++) {
      Hit hit = own.hits().get(rank);
      run.set(rank, hit.segment(), hit.position(), hit.distance());
    }
    run.lookUpIds(own.hits().size());
    queries.hits(own.query()).set(queries.number(own.query()), run, 0, own.hits().size());
  }
}

package io.octex.runtime.search;

import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.BatchRequest;
import io.octex.lattice.engine.Candidates;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.MergedHits;
import io.octex.lattice.engine.MergingBatch;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.filter.Condition;
import io.octex.lattice.filter.ShardFilter;
import io.octex.lattice.model.VectorFormat;
import io.octex.runtime.ids.IdMask;
import io.octex.runtime.ids.ShardIds;
import java.util.ArrayList;
import java.util.List;

/**
 * Searches one replica of a build's shards, with the flat ones of any snapshot, and turns the rows
 * that they find into users' hits. For one thread at a time.
 */
final class Searcher implements AutoCloseable {
  private final Batch batch;
  private final int replica;

  Searcher(List<Shard> shards, int replica, int capacity) {
    this.replica = replica;
    batch = MergingBatch.overEngines(shards, capacity);
  }

  void load(QueryList queries, Batch.OwnRow ownRow) {
    batch.load(queries, ownRow);
  }

  /** Searches all shards at once, and merges. */
  MergedHits search(SearchedShards shards, Effort effort, int k) {
    return batch.start(new BatchRequest(effort, k, shards.flat(replica), List.of())).get();
  }

  /** Compares each loaded query with every row that passes for it. */
  MergedHits searchPassing(SearchedShards shards, QueryList queries, IdMask mask, int k) {
    List<ShardIds> ids = shards.ids();
    List<ShardFilter> filters = new ArrayList<>();
    for (int place = 0; place < ids.size(); place++) {
      List<Condition> conditions = new ArrayList<>(queries.count());
      for (int query = 0; query < queries.count(); query++) {
        conditions.add(queries.filter(query).conditions().get(place));
      }
      filters.add(new ShardFilter(ids.get(place).rowPositions(), mask.allowed(place), conditions));
    }
    return batch.start(new BatchRequest(Effort.EXACT, k, shards.flat(replica), filters)).get();
  }

  /** Gives the loaded queries the ids of these rows that pass, twins one by one. */
  static void resolve(SearchedShards shards, QueryList queries, MergedHits merged, IdMask mask) {
    if (queries.count() > 0 && merged.k() <= 2 * queries.hits(0).perQuery()) {
      prefetchIds(shards.ids(), merged);
    }
    for (int query = 0; query < queries.count(); query++) {
      fill(shards, queries, query, merged, mask);
    }
  }

  Batch.Work work() {
    return batch.work();
  }

  @Override
  public void close() {
    batch.close();
  }

  /**
   * The ids of hits are scattered in memory. A loop that only reads them lets the CPU wait for many
   * cache misses at once.
   */
  private static void prefetchIds(List<ShardIds> ids, MergedHits merged) {
    int[] rows = new int[merged.queries() * merged.k()];
    for (int shard = 0; shard < ids.size(); shard++) {
      ids.get(shard).touch(rows, merged.rowsOf(shard, rows));
    }
  }

  private static void fill(
      SearchedShards shards, QueryList queries, int index, MergedHits merged, IdMask mask) {
    List<ShardIds> ids = shards.ids();
    VectorFormat format = shards.format();
    HitBuffer hits = queries.hits(index);
    int number = queries.number(index);
    QueryFilter filter = queries.filter(index);
    int wanted = hits.perQuery();
    int filled = 0;
    for (int rank = 0; rank < merged.k() && filled < wanted; rank++) {
      long candidate = merged.candidate(index, rank);
      if (candidate == Candidates.NONE) {
        break;
      }
      int shard = merged.shard(index, rank);
      ShardIds shardIds = ids.get(shard);
      int row = Candidates.row(candidate);
      for (int at = shardIds.start(row); at < shardIds.start(row + 1) && filled < wanted; at++) {
        if (!filter.filters()
            || (mask.passes(shard, at) && filter.conditions().get(shard).passes(at))) {
          hits.set(
              number,
              filled++,
              shard,
              shardIds,
              at,
              format.distance(Candidates.distance(candidate)));
        }
      }
    }
    hits.setCount(number, filled);
  }
}

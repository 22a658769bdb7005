package io.octex.lattice.engine;

import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The best {@code k} rows of each query over a batch's shards. Ties go to the lower shard.
 *
 * @param candidates {@code k} sorted {@link Candidates} for each query
 * @param shards for each candidate, its shard's place in the batch; null if there is only one
 */
public record MergedHits(LongBuffer candidates, @Nullable IntBuffer shards, int k) {
  /** Merges the hits of several batches, whose shards are at these ascending places among all. */
  static MergedHits merge(List<MergedHits> groups, List<int[]> places) {
    int k = groups.get(0).k;
    long[] candidates = new long[groups.get(0).candidates.limit()];
    int[] shards = new int[candidates.length];
    int[] next = new int[groups.size()];
    for (int at = 0; at < shards.length; at++) {
      if (at % k == 0) {
        Arrays.fill(next, at);
      }
      int best = 0;
      long least = Long.MAX_VALUE;
      for (int group = 0; group < next.length; group++) {
        MergedHits hits = groups.get(group);
        long order = Candidates.order(hits.candidates.get(next[group]));
        long orderAndShard = (order << 32) | places.get(group)[hits.shardAt(next[group])];
        if (orderAndShard < least) {
          best = group;
          least = orderAndShard;
        }
      }
      candidates[at] = groups.get(best).candidates.get(next[best]++);
      shards[at] = (int) least;
    }
    return new MergedHits(LongBuffer.wrap(candidates), IntBuffer.wrap(shards), k);
  }

  public int queries() {
    return candidates.limit() / k;
  }

  /** The candidate at a rank below k, or {@link Candidates#NONE}. */
  public long candidate(int query, int rank) {
    return candidates.get(query * k + rank);
  }

  public int shard(int query, int rank) {
    return shardAt(query * k + rank);
  }

  /** Copies the rows of one shard's hits, and returns their number. */
  public int rowsOf(int shard, int[] rows) {
    int count = 0;
    for (int at = 0; at < candidates.limit(); at++) {
      rows[count] = Candidates.row(candidates.get(at));
      count += rows[count] != Candidates.NO_ROW && shardAt(at) == shard ? 1 : 0;
    }
    return count;
  }

  private int shardAt(int at) {
    return shards == null ? 0 : shards.get(at);
  }
}

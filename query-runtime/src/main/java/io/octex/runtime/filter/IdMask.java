package io.octex.runtime.filter;

import io.octex.lattice.data.Ids;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which ids of the loaded shards pass a filter and the deletes. Safe for many threads. */
public final class IdMask {
  private final List<ShardIds> shards;

  /** For each shard, the positions that pass; empty if all do. */
  private final BitSet[] passing;

  private final long all;
  private final long passed;
  private int @Nullable [][] rows;

  /** The columns have the index's type of id. Null allows every id. */
  public IdMask(List<ShardIds> shards, @Nullable Ids allowed, List<Ids> hidden) {
    this(shards, new BitSet[0], allowed, hidden);
  }

  private IdMask(List<ShardIds> shards, BitSet[] before, @Nullable Ids allowed, List<Ids> hidden) {
    this.shards = shards;
    all = shards.stream().mapToLong(shard -> shard.ids().size()).sum();
    passing = allowed == null && hidden.isEmpty() ? before : new BitSet[shards.size()];
    if (allowed != null || !hidden.isEmpty()) {
      for (int shard = 0; shard < passing.length; shard++) {
        passing[shard] = positions(shards.get(shard), allowed, hidden);
        if (before.length > 0) {
          passing[shard].and(before[shard]);
        }
      }
    }
    passed =
        passing.length == 0 ? all : Arrays.stream(passing).mapToLong(BitSet::cardinality).sum();
  }

  /** What passes both this mask and these lists. Its own lists are not looked up again. */
  public IdMask narrow(@Nullable Ids allowed, List<Ids> hidden) {
    return new IdMask(shards, passing, allowed, hidden);
  }

  public long excluded() {
    return all - passed;
  }

  /** The hits that a query gets when it asks for k. */
  public int hits(int k) {
    return (int) Math.min(k, passed);
  }

  public long passed() {
    return passed;
  }

  public double share() {
    return (double) passed / all;
  }

  public boolean passes(int shard, int position) {
    return passed == all || passing[shard].get(position);
  }

  /** The rows of a shard with an id that passes, ascending. */
  public synchronized int[] rows(int shard) {
    if (rows == null) {
      rows = IntStream.range(0, passing.length).mapToObj(this::findRows).toArray(int[][]::new);
    }
    return rows[shard];
  }

  private int[] findRows(int shard) {
    BitSet found = new BitSet();
    passing[shard].stream().map(shards.get(shard)::rowAt).forEach(found::set);
    return found.stream().toArray();
  }

  private static BitSet positions(ShardIds shard, @Nullable Ids allowed, List<Ids> hidden) {
    BitSet positions = new BitSet(shard.ids().size());
    if (allowed == null) {
      positions.set(0, shard.ids().size());
    } else {
      shard.positionsOf(allowed).forEach(positions::set);
    }
    hidden.forEach(ids -> shard.positionsOf(ids).forEach(positions::clear));
    return positions;
  }
}

package io.octex.runtime.filter;

import io.octex.lattice.data.Ids;
import io.octex.lattice.filter.PositionSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which ids of the loaded shards pass a filter and the deletes. Safe for many threads. */
public final class IdMask {
  private final List<ShardIds> shards;

  /** For each shard, the positions that pass; empty if all do. */
  private final PositionSet[] passing;

  private final long all;
  private final long passed;

  /** The columns have the index's type of id. Null allows every id. */
  public IdMask(List<ShardIds> shards, @Nullable Ids allowed, List<Ids> hidden) {
    this(shards, new PositionSet[0], allowed, hidden);
  }

  private IdMask(
      List<ShardIds> shards, PositionSet[] before, @Nullable Ids allowed, List<Ids> hidden) {
    this.shards = shards;
    all = shards.stream().mapToLong(shard -> shard.ids().size()).sum();
    passing = allowed == null && hidden.isEmpty() ? before : new PositionSet[shards.size()];
    if (allowed != null || !hidden.isEmpty()) {
      for (int shard = 0; shard < passing.length; shard++) {
        BitSet bits = positions(shards.get(shard), allowed, hidden);
        if (before.length > 0) {
          bits.and(before[shard].bits());
        }
        passing[shard] = new PositionSet(bits);
      }
    }
    passed = passing.length == 0 ? all : Arrays.stream(passing).mapToLong(PositionSet::count).sum();
  }

  /** What passes both this mask and these lists. Its own lists are not looked up again. */
  public IdMask narrow(@Nullable Ids allowed, List<Ids> hidden) {
    return new IdMask(shards, passing, allowed, hidden);
  }

  /** This mask over its shards, and then another over its own. */
  public IdMask followedBy(IdMask next) {
    return new IdMask(
        Stream.concat(shards.stream(), next.shards.stream()).toList(),
        excluded() + next.excluded() == 0
            ? new PositionSet[0]
            : Stream.concat(sets(), next.sets()).toArray(PositionSet[]::new),
        null,
        List.of());
  }

  public long excluded() {
    return all - passed;
  }

  /** The hits that a query gets when it asks for k. */
  public int hits(int k) {
    return (int) Math.min(k, passed);
  }

  public boolean passes(int shard, int position) {
    return passed == all || passing[shard].contains(position);
  }

  /** The positions of a shard that pass, or null if all do. */
  public @Nullable PositionSet allowed(int shard) {
    return passed == all ? null : passing[shard];
  }

  private Stream<PositionSet> sets() {
    return passing.length > 0
        ? Arrays.stream(passing)
        : shards.stream().map(shard -> new PositionSet(positions(shard, null, List.of())));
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

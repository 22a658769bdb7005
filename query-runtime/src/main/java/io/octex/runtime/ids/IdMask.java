package io.octex.runtime.ids;

import io.octex.lattice.data.Ids;
import io.octex.lattice.filter.PositionSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bit for each id of some segments. A changed mask shares the bits of the segments that the
 * change does not touch. Safe for many threads.
 */
public final class IdMask {
  private final List<ShardIds> segments;

  /** For each segment, the positions that pass, or null if all do. */
  private final @Nullable PositionSet[] passing;

  private final long all;
  private final long passed;

  /** Lets every id pass. */
  public IdMask(List<ShardIds> segments) {
    this(segments, new PositionSet[segments.size()]);
  }

  private IdMask(List<ShardIds> segments, @Nullable PositionSet[] passing) {
    this.segments = segments;
    this.passing = passing;
    all = segments.stream().mapToLong(segment -> segment.ids().size()).sum();
    passed = IntStream.range(0, passing.length).mapToLong(this::count).sum();
  }

  /** What passes both this mask and a list of ids of the index's type. */
  public IdMask only(Ids allowed) {
    PositionSet[] next = new PositionSet[passing.length];
    for (int segment = 0; segment < next.length; segment++) {
      int place = segment;
      BitSet bits = new BitSet();
      segments.get(place).positionsOf(allowed).filter(at -> passes(place, at)).forEach(bits::set);
      next[place] = new PositionSet(bits);
    }
    return new IdMask(segments, next);
  }

  /** This mask, with the bits of some ids set or cleared in its first so many segments. */
  public IdMask with(Ids ids, boolean pass, int firstSegments) {
    @Nullable PositionSet[] next = passing.clone();
    for (int segment = 0; segment < firstSegments; segment++) {
      int place = segment;
      int[] changed =
          segments.get(place).positionsOf(ids).filter(at -> passes(place, at) != pass).toArray();
      if (changed.length > 0) {
        BitSet bits = bits(place);
        Arrays.stream(changed).forEach(at -> bits.set(at, pass));
        next[place] =
            bits.cardinality() == segments.get(place).ids().size() ? null : new PositionSet(bits);
      }
    }
    return new IdMask(segments, next);
  }

  public IdMask without(Ids hidden) {
    return with(hidden, false, passing.length);
  }

  /** This mask over other segments. All ids pass in those that it does not have. */
  public IdMask over(List<ShardIds> others) {
    return new IdMask(
        others,
        others.stream()
            .map(segments::indexOf)
            .map(place -> place < 0 ? null : passing[place])
            .toArray(PositionSet[]::new));
  }

  public long excluded() {
    return all - passed;
  }

  /** How many ids of a segment pass. */
  public int count(int segment) {
    PositionSet set = passing[segment];
    return set == null ? segments.get(segment).ids().size() : set.count();
  }

  /** The hits that a query gets when it asks for k. */
  public int hits(int k) {
    return (int) Math.min(k, passed);
  }

  public boolean passes(int segment, int position) {
    PositionSet set = passing[segment];
    return set == null || set.contains(position);
  }

  /** The positions of a segment that pass, or null if all do. */
  public @Nullable PositionSet allowed(int segment) {
    return passing[segment];
  }

  /** A copy of a segment's bits. */
  public BitSet bits(int segment) {
    PositionSet set = passing[segment];
    if (set != null) {
      return set.bits();
    }
    BitSet bits = new BitSet(count(segment));
    bits.set(0, count(segment));
    return bits;
  }
}

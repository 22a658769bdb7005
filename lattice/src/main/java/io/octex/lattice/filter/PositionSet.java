package io.octex.lattice.filter;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Some positions of a shard. It never changes, and is compared by identity. */
public final class PositionSet {
  private final BitSet bits;
  private final int count;
  private int @Nullable [] listed;

  /** It keeps the bits. */
  public PositionSet(BitSet bits) {
    this.bits = bits;
    count = bits.cardinality();
  }

  public boolean contains(int position) {
    return bits.get(position);
  }

  public int count() {
    return count;
  }

  /** A copy of the bits. */
  public BitSet bits() {
    return (BitSet) bits.clone();
  }

  /** The bits of so many positions, from the least bit of the first word. */
  public long[] words(int positions) {
    return Arrays.copyOf(bits.toLongArray(), (positions + Long.SIZE - 1) / Long.SIZE);
  }

  /** The positions, ascending. The array must not be changed. */
  public synchronized int[] listed() {
    if (listed == null) {
      listed = bits.stream().toArray();
    }
    return listed;
  }
}

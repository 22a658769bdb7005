package io.octex.lattice.engine;

import io.octex.lattice.data.Hashes;
import io.octex.lattice.model.Fragments;

/**
 * Finds a cell's list in one read, usually: an open-addressing table that both engines use as is.
 *
 * <p>A slot holds 24 bits of the fragment, 8 of the list's length and 32 of its start; zero is
 * empty. Two fragments may be mistaken for each other. That only gives a search poor start rows,
 * and the same ones on every engine.
 *
 * @param homes how many slots a probe can start at; the rest take the overflow and end the probes
 */
public record Directory(long[] slots, int homes) {
  /** The slot of a cell without a list. */
  public static final long EMPTY = 0;

  private static final int TAG_SHIFT = 40;

  public long find(long fragment) {
    for (int at = home(fragment, homes); ; at++) {
      long slot = slots[at];
      if (slot == EMPTY || (slot ^ (fragment << TAG_SHIFT)) >>> TAG_SHIFT == 0) {
        return slot;
      }
    }
  }

  public static int start(long slot) {
    return (int) slot;
  }

  public static int length(long slot) {
    return (int) (slot >>> 32) & 0xff;
  }

  /** The slot of the list of a fragment. */
  static long slot(long fragment, int start, int length) {
    return (fragment << TAG_SHIFT) | ((long) length << 32) | start;
  }

  static int home(long fragment, int homes) {
    return Hashes.bucket(fragment << Fragments.DISTANCE_BITS, homes);
  }
}

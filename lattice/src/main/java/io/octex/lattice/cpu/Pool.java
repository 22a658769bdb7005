package io.octex.lattice.cpu;

import io.octex.lattice.engine.Candidates;
import java.util.Arrays;

/** The best candidates so far, sorted, each marked once it has been expanded. */
public final class Pool {
  /** Above every row, and ignored by comparisons. */
  private static final long EXPANDED = 1L << 31;

  private final long[] candidates;
  private int size;
  private float limit = Float.POSITIVE_INFINITY;

  public Pool(int capacity) {
    candidates = new long[capacity];
  }

  public int size() {
    return size;
  }

  /** The candidate at a rank, or {@link Candidates#NONE}. */
  public long get(int rank) {
    return rank < size ? candidates[rank] & ~EXPANDED : Candidates.NONE;
  }

  /** The furthest that a row can be and still enter. */
  float reach() {
    return size < candidates.length ? limit : distance(size - 1);
  }

  /** Keeps a candidate if it is among the best, and not yet there. */
  public void admit(long candidate) {
    if (candidate >= get(candidates.length - 1)) {
      return;
    }
    int rank = 0;
    for (int span = size + 1; span > 1; span -= span / 2) {
      rank += (candidates[rank + span / 2 - 1] & ~EXPANDED) < candidate ? span / 2 : 0;
    }
    if (get(rank) != candidate) {
      size = Math.min(size + 1, candidates.length);
      System.arraycopy(candidates, rank, candidates, rank + 1, size - 1 - rank);
      candidates[rank] = candidate;
    }
  }

  /** How many candidates are no further than {@code reach}. */
  int countWithin(float reach) {
    int count = 0;
    for (int span = size + 1; span > 1; span -= span / 2) {
      count += distance(count + span / 2 - 1) <= reach ? span / 2 : 0;
    }
    return count;
  }

  float distance(int rank) {
    return Candidates.distance(candidates[rank]);
  }

  /** Drops the candidates beyond {@code reach}, and takes no such ones from now on. */
  void trim(float reach) {
    limit = Math.min(limit, reach);
    size = countWithin(limit);
  }

  void clear() {
    limit = Float.POSITIVE_INFINITY;
    size = 0;
  }

  /**
   * Marks the best unexpanded rows within {@code reach}, up to {@code wanted}, and returns their
   * number.
   */
  int pickStarts(int[] starts, int wanted, float reach) {
    int count = 0;
    for (int rank = 0;
        rank < size && count < wanted && Candidates.distance(get(rank)) <= reach;
        rank++) {
      if ((candidates[rank] & EXPANDED) == 0) {
        starts[count++] = Candidates.row(candidates[rank]);
        candidates[rank] |= EXPANDED;
      }
    }
    return count;
  }

  int[] rows(int count) {
    int[] rows = new int[count];
    Arrays.setAll(rows, rank -> Candidates.row(get(rank)));
    return rows;
  }

  /** Writes one candidate for each place in the pool. */
  void copyTo(long[] target, int offset) {
    for (int rank = 0; rank < candidates.length; rank++) {
      target[offset + rank] = get(rank);
    }
  }
}

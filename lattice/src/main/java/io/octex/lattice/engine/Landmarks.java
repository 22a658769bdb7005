package io.octex.lattice.engine;

import io.octex.lattice.data.Hashes;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Rows that are spread over a shard whatever its density, so that a small family of near copies has
 * one as surely as a large family does. A walk that starts from those nearest to its query cannot
 * be caught in the wrong family.
 */
public final class Landmarks {
  /**
   * A query takes the nearest landmark of each group of so many. That needs no sorting, and since
   * groups are random, it loses few of the nearest of all.
   */
  public static final int GROUP = 32;

  /** The most landmarks that a walk expands. */
  public static final int WAVE = 128;

  private static final int MAX_LANDMARKS = 16_384;

  /** One of so many candidates becomes a landmark. */
  private static final int CANDIDATES = 16;

  /** A family that has no landmark yet may get several in one round, so rounds are short. */
  private static final int ROUNDS = 64;

  private Landmarks() {}

  /** How many landmarks a shard of so many rows has. They fill whole groups. */
  public static int count(long rows) {
    return (int) Math.min(MAX_LANDMARKS, rows / CANDIDATES / GROUP * GROUP);
  }

  /**
   * Draws the landmarks of a shard that has its sketches. Rows are in hash order, so each round
   * takes the next ones as candidates, and keeps those that are furthest from all landmarks so far.
   */
  public static int[] draw(Shard shard) {
    int[] landmarks = new int[count(shard.rows())];
    int round = Math.max(GROUP, landmarks.length / ROUNDS / GROUP * GROUP);
    for (int drawn = 0; drawn < landmarks.length; drawn += round) {
      int wanted = Math.min(round, landmarks.length - drawn);
      int first = CANDIDATES * drawn;
      int[] distances =
          shard.distancesToNearest(first, CANDIDATES * wanted, Arrays.copyOf(landmarks, drawn));
      long[] furthest = new long[distances.length];
      Arrays.setAll(furthest, i -> ((long) -distances[i] << 32) | (first + i));
      Arrays.sort(furthest);
      for (int i = 0; i < wanted; i++) {
        landmarks[drawn + i] = (int) furthest[i];
      }
    }
    // Those of one round may be near each other, and should not share a group.
    return Arrays.stream(landmarks)
        .boxed()
        .sorted(Comparator.comparingLong(row -> Hashes.mix(row)))
        .mapToInt(row -> row)
        .toArray();
  }
}

package io.octex.lattice.engine;

import static io.octex.lattice.data.InvalidInputException.checkRange;

import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import java.io.Serializable;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/**
 * How hard a search may work. The two slacks are measured from a query's own best rows, so a query
 * whose rows are hard to tell apart fills more of the pool and gets a deeper rerank.
 *
 * @param read how many entries of each list it reads
 * @param starts how many rows each wave expands
 * @param waves the most waves; it stops sooner once no row is left to expand
 * @param anchor if not 0, the rank of the candidate that the slacks are measured from
 * @param slack how much further than that candidate a row may be and still be expanded, as a share
 * @param pool the most candidates that it keeps
 * @param rerank the fewest of those that get an exact distance
 * @param rerankSlack if not 0, every candidate within this slack gets an exact distance too
 * @param fullVectors whether the walk scores full vectors, for rows that sketches cannot tell apart
 */
public record Effort(
    int read,
    int starts,
    int waves,
    int anchor,
    float slack,
    int pool,
    int rerank,
    float rerankSlack,
    boolean fullVectors)
    implements Serializable {
  public static final int MAX_POOL = Limits.MAX_K;

  /** A pool of fewer candidates is not worth trimming. */
  private static final int UNTRIMMED = 96;

  /** Compares the query with every row. */
  public static final Effort EXACT = new Effort(0, 0, 0, 0, 0);

  public Effort {
    checkRange("read", read, 0, 255);
    checkRange("pool", pool, 0, MAX_POOL);
    checkRange("starts", starts, 0, pool);
    checkRange("waves", waves, 0, 1024);
    checkRange("anchor", anchor, 0, pool);
    checkSlack(slack);
    checkRange("rerank", rerank, 0, pool);
    checkSlack(rerankSlack);
  }

  /** An effort that expands rows however far they are. */
  public Effort(int read, int starts, int waves, int pool, int rerank) {
    this(read, starts, waves, 0, 0, pool, rerank, 0, false);
  }

  public boolean exact() {
    return pool == 0;
  }

  /**
   * The furthest that a row may be to lie within a slack of the anchor.
   *
   * @param nearest the least distance that the anchor could have had, from which the slack is a
   *     share
   */
  public static float reach(float anchor, float nearest, float slack) {
    return Math.fma(Math.abs(anchor - nearest), slack, anchor);
  }

  /** From this many candidates, a wave first drops those that no slack reaches. */
  public int trimFrom() {
    return rerank == 0 ? Integer.MAX_VALUE : Math.max(rerank, UNTRIMMED);
  }

  public Effort withRerank(int rerank, float rerankSlack) {
    return new Effort(read, starts, waves, anchor, slack, pool, rerank, rerankSlack, fullVectors);
  }

  /** The effort for so many times the hits. Its slacks stay, though more hits would need less. */
  public Effort widened(double factor) {
    IntUnaryOperator times = value -> (int) Math.min(MAX_POOL, Math.round(factor * value));
    return new Effort(
        read,
        ((int) factor) * starts,
        Math.min(1024, times.applyAsInt(waves)),
        times.applyAsInt(anchor),
        slack,
        times.applyAsInt(pool),
        times.applyAsInt(rerank),
        rerankSlack,
        fullVectors);
  }

  public Effort withWaves(int waves) {
    return new Effort(read, starts, waves, anchor, slack, pool, rerank, rerankSlack, fullVectors);
  }

  public Effort withoutLists() {
    return new Effort(0, starts, waves, anchor, slack, pool, rerank, rerankSlack, fullVectors);
  }

  public Effort onFullVectors() {
    return new Effort(read, starts, waves, anchor, slack, pool, rerank, rerankSlack, true);
  }

  /** The least effort that does no less than this and the other in any respect. */
  public Effort atLeast(Effort other) {
    return exact() || other.exact()
        ? EXACT
        : new Effort(
            Math.max(read, other.read),
            Math.max(starts, other.starts),
            Math.max(waves, other.waves),
            Math.max(anchor, other.anchor),
            Math.max(slack, other.slack),
            Math.max(pool, other.pool),
            Math.max(rerank, other.rerank),
            Math.max(rerankSlack, other.rerankSlack),
            fullVectors || other.fullVectors);
  }

  @Override
  public String toString() {
    return exact()
        ? "exact search"
        : String.format(
            Locale.ROOT,
            "slack %.3f, up to %d waves of %d, pool %d, %s",
            slack,
            waves,
            starts,
            pool,
            fullVectors
                ? "on full vectors"
                : String.format(Locale.ROOT, "rerank %d or slack %.2f", rerank, rerankSlack));
  }

  private static void checkSlack(float slack) {
    InvalidInputException.check(
        slack >= 0 && Float.isFinite(slack), "slack must not be negative, unlike " + slack);
  }
}

package io.octex.lattice.engine;

import java.nio.LongBuffer;

/**
 * A batch beside one shard, with the searches that calibration needs. Answers are {@link
 * Candidates}, the same number for each query, in a buffer that the next call overwrites.
 */
public interface ShardBatch extends Batch {
  /**
   * Has walks pass over these ascending rows of each query, until the next load. Exact search still
   * sees them.
   */
  void hide(int[][] rows);

  default LongBuffer search(Effort effort, int k) {
    return start(new SearchRequest(effort, k)).get().candidates();
  }

  /** The exact best {@code k} of each query by Euclidean distance, whatever the index's metric. */
  LongBuffer searchEuclidean(int k);

  /** The pool of each query after its last wave, with the distances that it walked by. */
  LongBuffer walk(Effort effort);
}
